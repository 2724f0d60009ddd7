// lib_6_3 lib_6_6
struct Payload { float3 color; bool hit; };
struct Attributes { float2 uv; };

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> images[2];
ByteAddressBuffer indices[] : register(t0, space1);
float3 eye;

GlobalRootSignature root = {"SRV(t0)"};
TriangleHitGroup group = {"anyHit", "closestHit"};
RaytracingShaderConfig sizes = {16, 8};
SubobjectToExportsAssociation association = {"sizes", "generate;miss"};

[shader("raygeneration")]
void generate() {
    RayDesc ray = {eye, 0, float3(DispatchRaysIndex()) / DispatchRaysDimensions(), 100};
    Payload payload = (Payload)0;
    TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    images[payload.hit][DispatchRaysIndex().xy] += payload.color.rgbb;
}

[shader("intersection")]
void intersect() {
    Attributes attributes = {ObjectRayOrigin().xy};
    ReportHit(RayTMin(), 0, attributes);
}

[shader("anyhit")]
void anyHit(inout Payload payload, Attributes attributes) {
    if (attributes.uv.x > 0.5)
        IgnoreHit();
    payload.hit = true;
}

[shader("closesthit")]
void closestHit(inout Payload payload, Attributes attributes) {
    payload.color = mul(ObjectToWorld3x4(), indices[NonUniformResourceIndex(InstanceID())].Load4(PrimitiveIndex()));
    CallShader(0, payload);
}

[shader("miss")]
void miss(inout Payload payload) { payload.color = WorldRayDirection(); }

[shader("callable")]
void shade(inout Payload payload) { payload.color[payload.hit] *= 2; }

export Payload brighten(Payload payload, float2 gain, out float3x3 frame) {
    frame = gain.y;
    payload.color *= gain.x;
    return payload;
}

// Neither buffer is used once the code is lowered.
StructuredBuffer<Payload> measured;
RWBuffer<uint> helpers;

export uint stride() {
    uint count, bytes;
    measured.GetDimensions(count, bytes);
    return bytes;
}

[shader("vertex")]
void place() {
    if (IsHelperLane())
        helpers[0] = 1;
}

export uint third() { return indices[2].Load(0); }

RWBuffer<double> wide;

export double widest() { return wide[0]; }
