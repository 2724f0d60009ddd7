// The source of tint.dxil:
//   gpuobj dxc -T ps_6_0 -Qstrip_reflect tint.hlsl -Fo tint.dxil
float main(float level : LEVEL) : SV_Target
{
    return level * 0.5;
}
