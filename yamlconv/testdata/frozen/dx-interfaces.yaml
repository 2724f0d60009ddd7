--- !dxcontainer
Parts:
  - Name:            LIBF
    Container:
      Parts:
        - Name:            RDEF
          Definitions:
            ShaderKind:      Library
            MajorVersion:    5
            MinorVersion:    1
            Creator:         a test
            Bindings:
              - { Name: Frame, Type: CBuffer, Register: 1, Space: 2, ID: 0 }
              - { Name: image, Type: Texture, ReturnType: Float, Dimension: Texture2D, Samples: -1, Register: 0, ID: 0 }
            Buffers:
              - Name:            Frame
                Size:            32
                Variables:
                  - Name:            gain
                    Offset:          0
                    Size:            4
                    Flags:           [ Used ]
                    Type:            { Name: float, Class: Scalar, Base: Float }
                    Default:         0000803F
                  - Name:            sun
                    Offset:          16
                    Size:            4
                    Type:
                      Name:            Light
                      Class:           Struct
                      Interfaces:
                        - { Name: ILight, Class: Interface, Columns: 0 }
                      Members:
                        - Name:            power
                          Offset:          0
                          Type:            { Name: float, Class: Scalar, Base: Float, Copy: 1 }
        - Name:            LFS0
          FunctionSignature:
            Parameters:
              - { Name: half, Class: Scalar, Base: Float, Flags: [ Out ], OutRegister: 0, OutComponent: 0 }
              - { Name: x, Semantic: X, Class: Scalar, Base: Float, Flags: [ In ], InRegister: 0, InComponent: 0 }
        - Name:            SHEX
          Code:            |
            lib_5_0
            mul o0.x, v0.x, l(0.500000)
            ret
        - Name:            STAT
          Statistics:
            Counters:        29
            Instructions:    2
            FloatInstructions: 1
            Baseline:        [ 2, 0, 0, 0, 1, 0, 0, 1 ]
  - Name:            LIBH
    Library:
      Creator:         a test
      Functions:
        - { Name: half }
  - Name:            OSG5
    Signature:
      Parameters:
        - { Stream: 1, Name: COLOR, Index: 0, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 0 }
  - Name:            IFCE
    Interfaces:
      Types:
        - { Name: Lamp, Stride: 2, Textures: 1 }
        - { Name: Sky }
      Instances:
        - { Name: lamps, Type: 0, Count: 3, Buffer: 1, Offset: 4, Texture: 2 }
      Slots:
        - Count:           2
          Choices:
            - { Type: 1, Table: 5 }
  - Name:            FX10
    Effect:
      - Records:         0110FFFE4C000000
        Container:
          Parts:
            - Name:            SHDR
              Code:            |
                ps_4_0
                mov o0.x, l(1.000000)
                ret
      - Records:         '0102'
