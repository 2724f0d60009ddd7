// profile: ds_6_0
// want: OpDecorate %in_var_CENTRE Location 0
// want: OpDecorate %in_var_WORLD Location 1
// want: OpExecutionMode %main Quads
struct Point { float3 world : WORLD; };
struct Patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float3 centre : CENTRE; };

[domain("quad")]
float4 main(const OutputPatch<Point, 4> points, Patch patch, float2 at : SV_DomainLocation) : SV_Position {
    return float4(lerp(points[0].world, patch.centre, at.x), patch.edges[uint(at.y)] + patch.inside[1]);
}
