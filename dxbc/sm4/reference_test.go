package sm4

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

// wineListing returns the lines in which Wine's shader compiler describes a program as it reads it.
func wineListing(t *testing.T, part []byte) (lines []string) {
	t.Helper()
	trace := func(checksum []uint32) ([]byte, error) {
		const headerSize = 44
		size := uint32(len(part))
		file := appendWords(appendWords([]byte("DXBC"), checksum), []uint32{1, headerSize + size, 1, 36})
		file = append(appendWords(append(file, "SHEX"...), []uint32{size}), part...)
		cmd := exec.CommandContext(t.Context(), reftool.Path(t, "vkd3d-compiler"), "-o", os.DevNull)
		cmd.Stdin, cmd.Env = bytes.NewReader(file), append(os.Environ(), "VKD3D_SHADER_DEBUG=trace")
		return cmd.CombinedOutput()
	}

	// Signing belongs to the container's package, so the tool is first asked for the checksum.
	sum := make([]uint32, 4)
	log, _ := trace(sum)
	_, calculated, _ := strings.Cut(string(log), "calculated checksum ")
	if _, err := fmt.Sscanf(calculated, "{%v, %v, %v, %v}", &sum[0], &sum[1], &sum[2], &sum[3]); err != nil {
		t.Fatalf("no checksum in\n%s", log)
	}
	log, err := trace(sum)
	if err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	for _, match := range regexp.MustCompile(`vkd3d_shader_trace:? +(.*)`).FindAllSubmatch(log, -1) {
		lines = append(lines, strings.TrimSpace(string(match[1])))
	}
	return lines
}

func TestAnotherReaderAgrees(t *testing.T) {
	// After a tab stands Wine's spelling, where it is not fxc's.
	const program = `cs_5_0
dcl_constantbuffer CB1[9], dynamicIndexed	dcl_constantBuffer cb1[9], dynamicIndexed
dcl_resource_structured t2, 16
dcl_uav_raw u0
dcl_input vThreadID.xy
dcl_temps 3
dcl_indexableTemp x0[4], 4
dcl_tgsm_structured g0, 8, 64
dcl_thread_group 8, 4, 2
utof r0.xy, vThreadID.yxyy
mad_sat r1.xz, -r0.xxyx, |cb1[r2.y + 3].wzyx|, r0.yzwy
mul r1.y, r0.x, l(0.33333334)	mul r1.y, r0.x, l(3.33333343e-01)
imul null, r2.x, r0.x, l(-7)
ld_structured r0.xyzw, r2.x, l(4), t2.wzyx
bfi r0.w, l(5), l(3), r0.x, r1.z
if_z r0.w
mov x0[r2.x + 1].y, r0.x
else
atomic_umax u0, l(8), r0.y
endif
sync_g_t
store_raw u0.xy, r2.x, r0.xyxx
ret`
	var ours, want []string
	for line := range strings.SplitSeq(program, "\n") {
		spellings := strings.Split(line, "\t")
		ours, want = append(ours, spellings[0]), append(want, spellings[len(spellings)-1])
	}
	got := wineListing(t, assemble(t, strings.Join(ours, "\n")))
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		t.Errorf("Wine reads\n%s\nwant\n%s", got, want)
	}
}
