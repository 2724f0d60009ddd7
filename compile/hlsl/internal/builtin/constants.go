package builtin

// Constant returns the value of a predeclared uint.
func Constant(name string) (uint64, bool) {
	for _, c := range constants {
		if c.name == name {
			return c.value, true
		}
	}
	return 0, false
}

// The flags of Barrier.
const (
	uavMemory         = 1
	groupSharedMemory = 2
	allMemory         = 15

	groupSync   = 1
	groupScope  = 2
	deviceScope = 4
)

var constants = [...]struct {
	name  string
	value uint64
}{
	{"RAY_FLAG_NONE", 0},
	{"RAY_FLAG_FORCE_OPAQUE", 0x1},
	{"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
	{"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
	{"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
	{"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
	{"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
	{"RAY_FLAG_CULL_OPAQUE", 0x40},
	{"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
	{"RAY_FLAG_SKIP_TRIANGLES", 0x100},
	{"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
	{"RAYQUERY_FLAG_NONE", 0},
	{"COMMITTED_NOTHING", 0},
	{"COMMITTED_TRIANGLE_HIT", 1},
	{"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
	{"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
	{"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
	{"HIT_KIND_NONE", 0},
	{"HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe},
	{"HIT_KIND_TRIANGLE_BACK_FACE", 0xff},
	{"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
	{"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
	{"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
	{"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
	{"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4},
	{"RAYTRACING_PIPELINE_FLAG_NONE", 0},
	{"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
	{"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
	{"SAMPLER_FEEDBACK_MIN_MIP", 0},
	{"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
	{"UAV_MEMORY", uavMemory},
	{"GROUP_SHARED_MEMORY", groupSharedMemory},
	{"NODE_INPUT_MEMORY", 4},
	{"NODE_OUTPUT_MEMORY", 8},
	{"ALL_MEMORY", allMemory},
	{"GROUP_SYNC", groupSync},
	{"GROUP_SCOPE", groupScope},
	{"DEVICE_SCOPE", deviceScope},
	{"vk::CrossDeviceScope", 0},
	{"vk::DeviceScope", 1},
	{"vk::WorkgroupScope", 2},
	{"vk::SubgroupScope", 3},
	{"vk::InvocationScope", 4},
	{"vk::QueueFamilyScope", 5},
}
