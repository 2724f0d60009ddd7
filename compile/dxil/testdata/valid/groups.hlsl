// cs_6_6:computeMain as_6_6:amplificationMain ms_6_6:meshMain
struct Payload { uint count; float3 centers[4]; bool2 flags; };
groupshared Payload payload;
groupshared uint64_t tally;

RaytracingAccelerationStructure scene;
RWByteAddressBuffer bytes;
RWTexture2D<uint64_t> visibility;
globallycoherent RWStructuredBuffer<float4x3> frames;

[numthreads(8, 8, 1)] [WaveSize(32)]
void computeMain(uint2 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    RayDesc ray = {float3(id, 0), 0, frames[lane][2], 100};
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 0xFF, ray);
    while (query.Proceed())
        if (WaveActiveAnyTrue(query.CandidateTriangleFrontFace())) {
            bytes.Store(0, WavePrefixCountBits(true));
            break;
        }
    frames[lane] = query.CommittedObjectToWorld4x3();
    InterlockedAdd(tally, id.x);
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(visibility[id], tally);
    Texture2D<float4> map = ResourceDescriptorHeap[lane];
    SamplerState linearClamp = SamplerDescriptorHeap[0];
    bytes.Store<double2>(16, map.Sample(linearClamp, id).xy);
}

[numthreads(4, 1, 1)]
void amplificationMain(uint lane : SV_GroupThreadID) {
    payload.centers[lane] = lane;
    payload.flags[lane] = true;
    InterlockedAdd(payload.count, 1);
    DispatchMesh(4, 1, 1, payload);
}

struct Vertex { float4 position : SV_Position; float2x2 frame : FRAME; };
struct Primitive { bool culled : SV_CullPrimitive; uint rate : SV_ShadingRate; };

[numthreads(32, 1, 1)] [outputtopology("triangle")]
void meshMain(uint lane : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[32],
              out primitives Primitive faces[16], out indices uint3 triangles[16]) {
    SetMeshOutputCounts(32, given.count);
    corners[lane].position = float4(given.centers[lane], 1);
    corners[lane].frame = lane;
    faces[lane].culled = given.flags.y;
    faces[lane].rate = 0;
    triangles[lane] = lane + uint3(0, 1, 2);
}
