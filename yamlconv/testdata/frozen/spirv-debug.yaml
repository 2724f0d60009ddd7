--- !spirv
Version:         '1.0'
Generator:       Google spiregg
Code:            |
  OpCapability Shader
  OpExtension "SPV_KHR_non_semantic_info"
  %1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "main" %in_var_LEVEL %out_var_SV_Target
  OpExecutionMode %main OriginUpperLeft
  %5 = OpString "tint.hlsl"
  %6 = OpString "float"
  %7 = OpString "// The source of tint.dxil:
  //   gpuobj dxc -T ps_6_0 -Qstrip_reflect tint.hlsl -Fo tint.dxil
  float main(float level : LEVEL) : SV_Target
  {
      return level * 0.5;
  }
  "
  %8 = OpString "main"
  %9 = OpString ""
  %10 = OpString "level"
  %11 = OpString "__dxc_setup"
  %12 = OpString "<unknown-hash>"
  %13 = OpString " -E main -T ps_6_0 -spirv -fspv-debug=vulkan-with-source -Fo spirv-debug.bin -Qembed_debug"
  OpName %in_var_LEVEL "in.var.LEVEL"
  OpName %out_var_SV_Target "out.var.SV_Target"
  OpName %main "main"
  OpDecorate %in_var_LEVEL Location 0
  OpDecorate %out_var_SV_Target Location 0
  %float = OpTypeFloat 32 ; id %34
  %float_0_5 = OpConstant %float 0.5 ; id %35
  %uint = OpTypeInt 32 0 ; id %36
  %uint_32 = OpConstant %uint 32 ; id %17
  %_ptr_Input_float = OpTypePointer Input %float ; id %37
  %_ptr_Output_float = OpTypePointer Output %float ; id %38
  %void = OpTypeVoid ; id %14
  %uint_3 = OpConstant %uint 3 ; id %18
  %uint_0 = OpConstant %uint 0 ; id %19
  %uint_1 = OpConstant %uint 1 ; id %23
  %uint_4 = OpConstant %uint 4 ; id %24
  %uint_5 = OpConstant %uint 5 ; id %25
  %uint_18 = OpConstant %uint 18 ; id %29
  %39 = OpTypeFunction %void
  %uint_6 = OpConstant %uint 6 ; id %40
  %uint_12 = OpConstant %uint 12 ; id %41
  %uint_20 = OpConstant %uint 20 ; id %42
  %in_var_LEVEL = OpVariable %_ptr_Input_float Input ; id %3
  %out_var_SV_Target = OpVariable %_ptr_Output_float Output ; id %4
  %15 = OpExtInst %void %1 DebugExpression
  %16 = OpExtInst %void %1 DebugTypeBasic %6 %uint_32 %uint_3 %uint_0
  %20 = OpExtInst %void %1 DebugTypeFunction %uint_3 %16 %16
  %21 = OpExtInst %void %1 DebugSource %5 %7
  %22 = OpExtInst %void %1 DebugCompilationUnit %uint_1 %uint_4 %21 %uint_5
  %26 = OpExtInst %void %1 DebugFunction %8 %20 %21 %uint_3 %uint_1 %22 %9 %uint_3 %uint_4
  %27 = OpExtInst %void %1 DebugLexicalBlock %21 %uint_4 %uint_1 %26
  %28 = OpExtInst %void %1 DebugLocalVariable %10 %16 %21 %uint_3 %uint_18 %26 %uint_4 %uint_1
  %30 = OpExtInst %void %1 DebugTypeFunction %uint_3 %void
  %31 = OpExtInst %void %1 DebugFunction %11 %30 %21 %uint_3 %uint_1 %22 %9 %uint_3 %uint_4
  %32 = OpExtInst %void %1 DebugEntryPoint %31 %22 %12 %13
  %33 = OpExtInst %void %1 DebugInlinedAt %uint_3 %31

  %main = OpFunction %void None %39 ; id %2
  %43 = OpLabel
    %54 = OpExtInst %void %1 DebugScope %31
    %44 = OpExtInst %void %1 DebugFunctionDefinition %31 %main
    %45 = OpLoad %float %in_var_LEVEL
    %55 = OpExtInst %void %1 DebugScope %26 %33
    %46 = OpExtInst %void %1 DebugValue %28 %45 %15
    %56 = OpExtInst %void %1 DebugScope %27 %33
    %47 = OpExtInst %void %1 DebugLine %21 %uint_5 %uint_5 %uint_12 %uint_20
    %48 = OpFMul %float %45 %float_0_5
    %57 = OpExtInst %void %1 DebugScope %31
    %53 = OpExtInst %void %1 DebugNoLine
    OpStore %out_var_SV_Target %48
    %49 = OpExtInst %void %1 DebugLine %21 %uint_6 %uint_6 %uint_1 %uint_1
    OpReturn
    %58 = OpExtInst %void %1 DebugNoScope
  OpFunctionEnd
