// profile: ps_6_8
// want: OpDecorate %out_var_SV_Target2 Location 2
// want: OpExecutionMode %main DepthGreater
// want: OpDecorate %previous InputAttachmentIndex 1
// want: OpCapability SampledImageArrayNonUniformIndexing
// want: OpTypeImage %float 2D 2 0 0 2 Rgba16f
// want: OpImageSparseSampleImplicitLod
// want: ConstOffsets
Texture2D textures[] : register(t0, space2);
Texture2DArray<float> shadows[3];
TextureCube<float3> sky;
Texture2DMS<uint2> samples;
RWTexture2D<half4> history;
[[vk::image_format("r8")]] RWTexture3D<float> volume;
SamplerState linearSampler;
SamplerComparisonState compare;
[[vk::input_attachment_index(1)]] SubpassInput previous;
[[vk::combinedImageSampler]] [[vk::binding(20)]] Texture1D ramp;
[[vk::combinedImageSampler]] [[vk::binding(20)]] SamplerState rampSampler;
static float2 copy;

float4 main(float4 at : SV_Position, float2 uv : UV, nointerpolation int2 which : WHICH, bool front : SV_IsFrontFace,
            uint coverage : SV_Coverage, out float depth : SV_DepthGreaterEqual, out uint2 extra : SV_Target2) : SV_Target {
    uint status;
    float4 sum = textures[NonUniformResourceIndex(which.x)].Sample(linearSampler, uv, int2(1, -1), 2.0, status);
    clip(sum.a - 0.5);
    if (!front || !CheckAccessFullyMapped(status))
        discard;
    sum += textures[1].SampleBias(linearSampler, uv, 1) + textures[1].SampleGrad(linearSampler, uv, ddx(uv), ddy_fine(uv));
    sum += textures[2].GatherGreen(linearSampler, uv, int2(0, 1), int2(1, 0), int2(2, 1), int2(1, 2));
    sum += textures[2].GatherRed(linearSampler, uv, which, which + 1, which + 2, which + 3);
    sum += shadows[which.y].SampleCmpLevelZero(compare, uv.xyy, 0.5) + shadows[1].GatherCmp(compare, uv.xyy, 0.5);
    sum.xyz += sky.SampleLevel(linearSampler, sum.xyz, sky.CalculateLevelOfDetail(linearSampler, sum.xyz));
    sum += ramp.Sample(rampSampler, uv.x) + ramp.Load(which) + previous.SubpassLoad() + history[which];
    copy = uv;
    sum.xy += samples.GetSamplePosition(which.x) + EvaluateAttributeCentroid(copy) + EvaluateAttributeSnapped(uv, which);
    volume[which.xyy] = IsHelperLane();
    extra = samples.Load(which, coverage);
    depth = at.z;
    return sum;
}
