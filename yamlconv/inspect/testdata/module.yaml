--- !spirv
Code: |
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 4 2 1
  OpName %main "main"
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %one = OpConstant %uint 1
  %signature = OpTypeFunction %void
  %main = OpFunction %void None %signature
  %start = OpLabel
  %two = OpIAdd %uint %one %one
  OpReturn
  OpFunctionEnd
