// profile: hs_6_0
// want: OpControlBarrier %uint_2 %uint_4 %uint_0
// want: OpDecorate %out_var_CENTRE Location 0
// want: OpDecorate %out_var_CENTRE Patch
// want: OpDecorate %out_var_WORLD Location 1
struct Point { float3 world : WORLD; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };

Patch constants(OutputPatch<Point, 3> points, uint id : SV_PrimitiveID) {
    Patch p;
    for (int i = 0; i < 3; i++)
        p.edges[i] = length(points[i].world);
    p.inside = id;
    p.centre = points[0].world;
    return p;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Point main(InputPatch<Point, 4> points, uint i : SV_OutputControlPointID, uint id : SV_PrimitiveID) { return points[i + id % 2]; }
