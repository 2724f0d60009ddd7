// profile: ms_6_6
// since: vulkan1.1spirv1.4
// want: BuiltIn PrimitiveTriangleIndicesEXT
// want: OpDecorate %out_var_MATERIAL PerPrimitiveEXT
// want: OpTypePointer TaskPayloadWorkgroupEXT %Work
struct Work { float4 corners[3]; };
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint material : MATERIAL; bool hidden : SV_CullPrimitive; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint i : SV_GroupThreadID, in payload Work work, out vertices Vertex points[3], out indices uint3 triangles[1],
          out primitives Primitive faces[1]) {
    SetMeshOutputCounts(3, 1);
    points[i].position = work.corners[i];
    triangles[0] = uint3(0, 1, 2);
    faces[0].material = i;
    faces[0].hidden = false;
}
