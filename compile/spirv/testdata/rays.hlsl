// profile: lib_6_5
// since: vulkan1.1spirv1.4
// want: OpEntryPoint AnyHitKHR %mask "mask"
// want: %found = OpVariable %_ptr_RayPayloadKHR_Hit RayPayloadKHR
// want: OpTypePointer ShaderRecordBufferKHR
// want: OpRayQueryGetIntersectionObjectToWorldKHR
struct Hit { float3 color; bool solid; };
struct Sphere { float3 normal; };
struct Record { float3 tint; };
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;
[[vk::shader_record_ext]] ConstantBuffer<Record> record;

[shader("raygeneration")] void generate() {
    RayDesc ray = {float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100};
    Hit found = (Hit)0;
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, found);
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    while (query.Proceed())
        query.CommitProceduralPrimitiveHit(query.RayTMin());
    image[DispatchRaysIndex().xy] = mul(found.color, query.CommittedObjectToWorld3x4());
}

[shader("intersection")] void intersect() {
    Sphere s = {ObjectRayOrigin()};
    ReportHit(RayTCurrent(), 0, s);
}

[shader("anyhit")] void mask(inout Hit hit, Sphere s) {
    if (s.normal.x < 0)
        IgnoreHit();
    hit.solid = true;
    AcceptHitAndEndSearch();
}

[shader("closesthit")] void shade(inout Hit hit, Sphere s) {
    Hit inner = {mul(ObjectToWorld3x4(), float4(s.normal, 0)), false};
    CallShader(InstanceID(), inner);
    hit = inner;
}

[shader("callable")] void tint(inout Hit hit) { hit.color *= record.tint; }
[shader("miss")] void miss(inout Hit hit) { hit.color = WorldRayDirection(); }
