// With Zig 0.15: zig build-obj zig.zig -target amdgcn-amdhsa -mcpu gfx900 -O ReleaseSmall -fno-emit-bin -femit-llvm-bc
const table = [_]u128{ 1 << 100, 7 };

export fn pick(p: *addrspace(.global) u128) callconv(.kernel) void {
    p.* = table[@intCast(p.* & 1)];
}
