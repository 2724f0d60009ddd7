// vs_6_1:vertexMain hs_6_0:hullMain ds_6_0:domainMain gs_6_0:geometryMain
#define ROOT "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), StaticSampler(s0)"

cbuffer View { float4x4 transforms[2]; float detail; }

struct Vertex {
    float4 position : SV_Position;
    float2 uv[2] : TEXCOORD0;
    min16float3 color : COLOR;
    float cull : SV_CullDistance0;
};

// More than 16 rows, with names that share registers.
struct Wide {
    Vertex vertex;
    float2 a : A0, b : A1, c : A2, d : A3, e : A4, f : A5, g : A6, h : A7;
    float i : B0, j : B1, k : B2, l : B3, m : B4, n : B5;
    uint layer : SV_RenderTargetArrayIndex;
};

struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float3 center : CENTER;
};

[RootSignature(ROOT)]
Wide vertexMain(float3 position : POSITION, float3x2 frame : FRAME, uint id : SV_InstanceID, uint view : SV_ViewID) {
    Wide v = (Wide)id;
    v.vertex.position = mul(transforms[view], float4(position, 1));
    v.vertex.uv[1] = frame[id];
    return v;
}

Patch patchMain(InputPatch<Vertex, 3> points, const OutputPatch<Vertex, 3> results, uint id : SV_PrimitiveID) {
    Patch p = (Patch)detail;
    p.center = points[id].position.xyz + results[2].color;
    return p;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("patchMain")]
Vertex hullMain(InputPatch<Vertex, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

[domain("tri")]
Vertex domainMain(Patch p, const OutputPatch<Vertex, 3> points, float3 at : SV_DomainLocation) {
    Vertex v = points[0];
    v.position.xyz += at * p.center * p.edges[1];
    return v;
}

struct Mark { float value : MARK; };

[maxvertexcount(3)] [instance(2)]
void geometryMain(triangle Vertex corners[3], inout PointStream<Vertex> points, inout PointStream<Mark> marks,
                  uint id : SV_PrimitiveID, uint instance : SV_GSInstanceID) {
    points.Append(corners[instance]);
    points.RestartStrip();
    marks.Append((Mark)id);
}
