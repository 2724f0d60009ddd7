--- !pdb
BlockSize: 1024
Age: 3
GUID: 00112233445566778899AABBCCDDEEFF
Container:
  Parts: [ { Name: PRIV, PrivateData: CAFE } ]
