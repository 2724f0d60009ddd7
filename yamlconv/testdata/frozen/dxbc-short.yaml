--- !dxcontainer
Parts:
  - Name: RDEF
    Definitions:
      ShaderKind: Pixel
      MajorVersion: 5
      Creator: test
      Bindings:
        - { Name: albedo, Type: Texture, ReturnType: Float, Dimension: Texture2D, Register: 2, Flags: [ TextureComponent0 ] }
        - { Name: point, Type: Sampler, Register: 0 }
        - { Name: Frame, Type: CBuffer, Register: 0 }
      Buffers:
        - Name: Frame
          Size: 16
          Variables: [ { Name: tint, Offset: 0, Size: 12, Type: { Class: Vector, Base: Float, Columns: 3 } } ]
  - Name: ISGN
    Signature: { Parameters: [ { Name: TEXCOORD, CompType: Float32, Register: 0, Mask: 3 } ] }
  - Name: OSGN
    Signature: { Parameters: [ { Name: SV_Target, CompType: Float32, Register: 0, Mask: 15 } ] }
  - Name: SHEX
    Code: |
      ps_5_0
      dcl_globalFlags refactoringAllowed
      dcl_constantbuffer CB0[1], immediateIndexed
      dcl_sampler s0, mode_default
      dcl_resource_texture2d (float,float,float,float) t2
      dcl_input_ps linear centroid v0.xy
      dcl_output o0.xyzw
      dcl_temps 1
      sample r0.xyzw, v0.xyxx, t2.xyzw, s0
      mul o0.xyzw, r0.xyzw, cb0[0].xyzx
      ret
  - Name: STAT
    Statistics:
      ArrayInstructions: 1
      AtomicInstructions: 2
      Barriers: 3
      BitwiseInstructions: 4
      ControlPoints: 5
      Conversions: 6
      CutInstructions: 7
      Declarations: 8
      DynamicFlowControl: 9
      EmitInstructions: 10
      GSInstances: 11
      HSOutputPrimitive: 12
      HSPartitioning: 13
      IntInstructions: 14
      LODInstructions: 15
      MacroInstructions: 16
      MovInstructions: 17
      MovcInstructions: 18
      StaticFlowControl: 19
      TempArrays: 20
      TempRegisters: 21
      TextureBiases: 22
      TextureCompares: 23
      TextureGathers: 24
      TextureGradients: 25
      TextureLoads: 26
      TextureSamples: 27
      TextureStores: 28
      UIntInstructions: 29
