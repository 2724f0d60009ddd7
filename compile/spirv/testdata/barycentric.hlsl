// profile: ps_6_6
// want: OpDecorate %in_var_COLOR PerVertexKHR
// want: PixelInterlockOrderedEXT
// want: OpDecorate %ResourceDescriptorHeap Binding 1
// want: OpDecorate %SamplerDescriptorHeap Binding 2
RasterizerOrderedTexture2D<float4> blended;

float4 main(float3 weights : SV_Barycentrics, nointerpolation float4 color : COLOR, uint index : INDEX) : SV_Target {
    Texture2D t = ResourceDescriptorHeap[index];
    SamplerState s = SamplerDescriptorHeap[0];
    blended[index.xx] += t.Sample(s, weights.xy);
    return color + weights.y * GetAttributeAtVertex(color, 1);
}
