// profile: vs_6_6
// want: OpDecorate %in_var_NORMAL Location 4
// want: OpDecorate %out_var_FLAG Flat
// want: %gl_ClipDistance = OpVariable %_ptr_Output__arr_float_uint_3 Output
// want: OpMemberDecorate %type__Globals 0 Offset 40
// want: OpMemberDecorate %type_Frame 1 Offset 80
float bias;
float2 fixedOnes : register(c2);
float last : register(c1);
cbuffer Frame : register(b3, space1) {
    row_major float3x4 world : packoffset(c0);
    float4x4 view : packoffset(c5);
}
StructuredBuffer<float3x3> bones;

struct Output {
    float4 position : SV_Position;
    float far : SV_ClipDistance1;
    float2 near : SV_ClipDistance0;
    float cull : SV_CullDistance;
    bool flag : FLAG;
    noperspective centroid float2 uv[2] : TEXCOORD;
    uint layer : SV_RenderTargetArrayIndex;
    [[vk::builtin("PointSize")]] float size : PSIZE;
};

Output main(float4 position : POSITION, float3x3 frame : FRAME, min16float3 normal : NORMAL, int vertex : SV_VertexID,
            uint instance : SV_InstanceID) {
    Output o;
    o.position = mul(view, float4(mul(world, position), 1));
    o.near = mul(normal, mul(frame, bones[instance])).xy + fixedOnes;
    o.far = o.cull = o.size = bias + last;
    o.flag = vertex < 3;
    o.uv[0] = o.uv[1] = position.xy;
    o.layer = instance;
    return o;
}
