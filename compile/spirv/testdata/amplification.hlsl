// profile: as_6_6
// since: vulkan1.1spirv1.4
// want: %work = OpVariable %_ptr_TaskPayloadWorkgroupEXT_Work TaskPayloadWorkgroupEXT
struct Work { uint count; };
groupshared Work work;

[numthreads(32, 1, 1)]
void main() {
    InterlockedAdd(work.count, WaveActiveCountBits(true));
    DispatchMesh(work.count, 1, 1, work);
}
