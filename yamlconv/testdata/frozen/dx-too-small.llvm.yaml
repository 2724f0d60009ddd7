--- !dxcontainer
Header: { Version: { Major: 1, Minor: 0 }, FileSize: 36, PartCount: 1, AllowInvalid: true }
Parts: [ { Name: ABCD, Size: 8 } ]
