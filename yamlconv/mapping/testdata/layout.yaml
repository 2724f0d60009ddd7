--- !test
Name:            '1e3'
Stage:           Compute
Threads:         [ 0, 0, 0 ]
Access:          [ Read, 0x80 ]
Flags:
  Write:           true
Code:            |
  a
    b
List:            [ 0xAB, 0x1, 0xAB, 0x1, 0xAB, 0x1, 0xAB, 0x1, 0xAB, 0x1, 0xAB, 0x1, 0xAB, 0x1, 0xAB,
                   0x1 ]
Inner:
  Format:          test
  Content:         '03022307' # damaged
Children:
  - Name:            'no'
    Code:            "\
      a\r\n\
      \ b\r\n"
    Pair:            { A: 'a,b', B: '' }
