package dxil_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/llvm"
)

// computation is instructions that give %r, from a %one that the compiler cannot know.
type computation struct {
	name, body string
	want       uint32
}

// shorthand spells out what is too long to read in a test.
var shorthand = strings.NewReplacer(
	"BUFFER", `target("dx.RawBuffer", i32, 0, 0)`, "CONSTANTS", `target("dx.CBuffer", %constants)`, "GAP(", `target("dx.Padding", `,
	"@bind", "@llvm.dx.resource.handlefrombinding", "@element", "@llvm.dx.resource.getpointer",
)

// runModules executes each computation, with some declarations, both as it stands and optimised.
func runModules(t *testing.T, declarations string, tests []computation) {
	for _, test := range tests {
		text := shorthand.Replace(declarations + "\n" + module("6.2-compute", `
			%one = call i32 @llvm.dx.flattened.thread.id.in.group()
			%true = icmp ne i32 %one, 0
			`+test.body+`
			%out = call target("dx.RawBuffer", i8, 1, 0) @bind(i32 0, i32 0, i32 1, i32 0, ptr null)
			call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %out, i32 0, i32 poison, i32 %r)`, ""))
		for mode, options := range map[string]dxil.Options{"as given": {Unoptimized: true}, "optimised": {}} {
			t.Run(test.name+"/"+mode, func(t *testing.T) {
				t.Parallel()
				m, err := llvm.Parse("shader.ll", text)
				if err != nil {
					t.Fatal(err)
				}
				data, err := finish(m, options)
				if err != nil {
					t.Fatal(err)
				}
				validate(t, data)
				if got := execute(t, parse(t, data)); !slices.Equal(got, []uint32{test.want}) {
					t.Errorf("got %d, want %d", got, test.want)
				}
			})
		}
	}
}

func TestLLVMComputes(t *testing.T) {
	runModules(t, "", []computation{
		{"bytes wrap", "%b = trunc i32 %one to i8 \n %c = add i8 %b, 255 \n %d = sub i8 %c, 6 \n %e = udiv i8 %d, 2 \n %r = zext i8 %e to i32", 125},
		{"bytes have signs", "%b = trunc i32 %one to i8 \n %c = shl i8 %b, 7 \n %d = ashr i8 %c, 6 \n %r = sext i8 %d to i32", 0xFFFFFFFE},
		{"fneg and freeze", "%f = uitofp i32 %one to float \n %n = fneg float %f \n %z = freeze float %n \n %r = bitcast float %z to i32", 0xBF800000},
		{
			"a bitcast between vectors",
			`%v = insertelement <2 x i32> <i32 7, i32 0>, i32 %one, i32 1
			 %w = bitcast <2 x i32> %v to i64
			 %s = lshr i64 %w, 1
			 %h = bitcast i64 %s to <2 x i32>
			 %r = extractelement <2 x i32> %h, i32 0`,
			0x80000003,
		},
		{
			"memcpy, and offsets in bytes",
			`%a = alloca [2 x <3 x i32>]
			 %b = alloca [2 x <3 x i32>]
			 call void @llvm.memset.p0.i32(ptr %a, i8 1, i32 32, i1 false)
			 %second = getelementptr i8, ptr %a, i32 20
			 store i32 40, ptr %second
			 call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 32, i1 false)
			 %bytes = shl i32 %one, 4
			 %row = getelementptr i8, ptr %b, i32 %bytes
			 %v = load <3 x i32>, ptr %row
			 %r = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %v)`,
			2*0x01010101 + 40,
		},
		{
			"all and any take any number but zero for true",
			`%v = insertelement <2 x i32> <i32 2, i32 0>, i32 %one, i32 1
			 %f = uitofp <2 x i32> %v to <2 x float>
			 %integers = call i1 @llvm.dx.all.v2i32(<2 x i32> %v)
			 %floats = call i1 @llvm.dx.any.v2f32(<2 x float> %f)
			 %both = and i1 %integers, %floats
			 %r = zext i1 %both to i32`,
			1,
		},
		{
			"matrices lie in vectors by columns",
			`%m = insertelement <6 x i32> <i32 0, i32 2, i32 3, i32 4, i32 5, i32 6>, i32 %one, i32 0
			 %t = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %m, i32 2, i32 3)
			 %p = call <4 x i32> @llvm.matrix.multiply.v4i32(<6 x i32> %m, <6 x i32> %t, i32 2, i32 3, i32 2)
			 %r = extractelement <4 x i32> %p, i32 1`,
			1*2 + 3*4 + 5*6,
		},
		{
			"unreachable code, and a token of convergence",
			`%token = call token @llvm.experimental.convergence.entry()
			 br i1 %true, label %on, label %never
			 never: %quotient = udiv i32 %one, 0
			 unreachable
			 on: %r = add i32 %one, 1`,
			2,
		},
	})
}

// A variable of two float3s has the second after 16 bytes in LLVM 21, and after 12 in later ones.
func TestOffsetsFollowTheDataLayout(t *testing.T) {
	const body = `%a = alloca [2 x <3 x i32>]
		%second = getelementptr [2 x <3 x i32>], ptr %a, i32 0, i32 %one
		store <3 x i32> <i32 4, i32 5, i32 6>, ptr %second
		%p = getelementptr i8, ptr %a, i32 16
		%r = load i32, ptr %p`
	for layout, want := range map[string]uint32{"e-p:32:32": 4, "e-p:32:32-v96:32:32": 5, "e-ve-p:32:32": 5} {
		runModules(t, `target datalayout = "`+layout+`"`, []computation{{layout, body, want}})
	}
}

func TestPointersAsLLVMLeavesThem(t *testing.T) {
	const fill = `%s = alloca %pair
		store %pair { [2 x i32] [i32 1, i32 2], [2 x i32] [i32 3, i32 4] }, ptr %s
		%second = getelementptr i8, ptr %s, i32 8
		`
	runModules(t, "%pair = type { [2 x i32], [2 x i32] }", []computation{
		{
			"a step back from an index",
			fill + `%past = getelementptr i32, ptr %second, i32 %one
			 %p = getelementptr i8, ptr %past, i32 -4
			 %r = load i32, ptr %p`,
			3,
		},
		{"a choice of fields", fill + "%p = select i1 %true, ptr %second, ptr %s \n %r = load i32, ptr %p", 3},
		{
			"a pointer that moves in a loop",
			fill + `br label %start
			 start: br label %loop
			 loop: %p = phi ptr [ %s, %start ], [ %next, %loop ]
			 %r = load i32, ptr %p
			 %next = getelementptr i32, ptr %p, i32 %one
			 %more = icmp ne ptr %next, %second
			 br i1 %more, label %loop, label %end
			 end:`,
			2,
		},
		{
			"two words as one",
			fill + `%wide = load i64, ptr %second
			 store i64 %wide, ptr %s
			 %p = getelementptr i32, ptr %s, i32 %one
			 %r = load i32, ptr %p`,
			4,
		},
		{
			"half of a wide value",
			`%a = alloca [2 x i64]
			 %wide = getelementptr i64, ptr %a, i32 %one
			 store i64 30064771073, ptr %wide
			 %p = getelementptr i8, ptr %wide, i32 4
			 %r = load i32, ptr %p`,
			7,
		},
		{
			"bytes as a word",
			`%a = alloca [4 x i8]
			 store [4 x i8] c"\01\02\03\04", ptr %a
			 %p = getelementptr i8, ptr %a, i32 %one
			 store i8 -1, ptr %p
			 %r = load i32, ptr %a`,
			0x0403ff01,
		},
		{
			"a move across fields",
			fill + `%from = getelementptr i8, ptr %s, i32 4
			 call void @llvm.memmove.p0.p0.i32(ptr %second, ptr %from, i32 8, i1 false)
			 %p = getelementptr i32, ptr %second, i32 %one
			 %r = load i32, ptr %p`,
			3,
		},
	})
}

func TestResourcesAsClangWritesThem(t *testing.T) {
	const declarations = `%constants = type <{ i32, GAP(12), <{ [1 x <{ i32, GAP(12) }>], i32 }>, i32 }>
		%object = type { i32, BUFFER }
		@buffer = global CONSTANTS poison
		@first = external addrspace(2) global i32
		@array = external addrspace(2) global <{ [1 x <{ i32, GAP(12) }>], i32 }>
		@last = external addrspace(2) global i32
		!hlsl.cbs = !{!0}
		!0 = !{ptr @buffer, ptr addrspace(2) @first, ptr addrspace(2) @array, ptr addrspace(2) @last}`
	const bound = `%c = call CONSTANTS @bind(i32 0, i32 0, i32 1, i32 0, ptr null)
		store CONSTANTS %c, ptr @buffer
		`
	runModules(t, declarations, []computation{
		{"a member after gaps", bound + "%r = load i32, ptr addrspace(2) @last", 9},
		{
			"a padded array",
			bound + "%p = getelementptr <{ i32, GAP(12) }>, ptr addrspace(2) @array, i32 %one \n %r = load i32, ptr addrspace(2) %p", 8,
		},
		{
			"a choice of members",
			bound + "%p = select i1 %true, ptr addrspace(2) @last, ptr addrspace(2) @first \n %r = load i32, ptr addrspace(2) %p", 9,
		},
		{
			"a whole constant buffer",
			bound + `%base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(CONSTANTS %c)
			 %p = getelementptr i8, ptr addrspace(2) %base, i32 16
			 %r = load i32, ptr addrspace(2) %p`,
			4,
		},
		{
			"a choice of elements of two buffers in an array",
			`%a = call BUFFER @bind(i32 0, i32 0, i32 2, i32 0, ptr null)
			 %b = call BUFFER @bind(i32 0, i32 0, i32 2, i32 1, ptr null)
			 %x = call ptr @element(BUFFER %a, i32 0)
			 %y = call ptr @element(BUFFER %b, i32 2)
			 %p = select i1 %true, ptr %y, ptr %x
			 %r = load i32, ptr %p`,
			500,
		},
		{
			"a handle that is copied with its object",
			`%original = alloca %object
			 %copy = alloca %object
			 %field = getelementptr %object, ptr %original, i32 0, i32 1
			 store BUFFER poison, ptr %field
			 %made = call BUFFER @bind(i32 0, i32 0, i32 -1, i32 %one, ptr null)
			 store BUFFER %made, ptr %field
			 call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr %original, i32 8, i1 false)
			 %there = getelementptr i8, ptr %copy, i32 4
			 %handle = load BUFFER, ptr %there
			 %p = call ptr @element(BUFFER %handle, i32 0)
			 %r = load i32, ptr %p`,
			300,
		},
	})
}
