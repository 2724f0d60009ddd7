package builtin

import (
	"github.com/gpuobj/gpuobj/compile/ir"
)

type barrier ir.BarrierFlags

func (flags barrier) lower(c *Call) *ir.Value { return c.apply(ir.Barrier, c.Const32(int(flags))) }

func barrierByFlags(c *Call) *ir.Value {
	memory, semantics := c.Args[0], c.Args[1]
	if memory.Type.Kind == ir.Handle {
		memory = c.UintConst(uavMemory)
	}
	switch {
	case c.Shader.Minor < 8:
		c.Errorf("Barrier needs shader model 6.8")
	case memory.Op != ir.OpConst || semantics.Op != ir.OpConst:
		c.Errorf("the flags of Barrier must be constants")
	case memory.Imm > uavMemory|groupSharedMemory && memory.Imm != allMemory,
		semantics.Imm > groupSync|groupScope|deviceScope:
		c.Errorf("these are not flags that Barrier takes here")
	}
	var flags ir.BarrierFlags
	if memory.Imm&uavMemory != 0 {
		flags |= ir.FenceDevice
	}
	if memory.Imm&groupSharedMemory != 0 || flags == 0 {
		flags |= ir.FenceShared
	}
	if semantics.Imm&groupSync != 0 {
		flags |= ir.SyncGroup
	}
	return c.GPU(ir.Barrier, c.Void, c.Const32(int(flags)))
}

// destination returns the address that an atomic operation works on.
func (c *Call) destination() *ir.Value {
	if address := c.named("address"); address != nil {
		return c.GPU(ir.RawPointer, c.Pointer(c.named("value").Type, ir.SpaceBuffer), c.Receiver(), address)
	}
	pointer := c.Args[0]
	if space := pointer.Type.Space; space != ir.SpaceShared && space != ir.SpaceBuffer && space != ir.SpaceTexel {
		c.Errorf("the destination of %s must be groupshared or in a writable resource", c.Sig.Name)
	}
	return pointer
}

// update is an atomic operation. Min and max become unsigned with their operand.
type update ir.RMW

func (op update) lower(c *Call) *ir.Value {
	value, rmw := c.named("value"), ir.RMW(op)
	if (rmw == ir.RMWMax || rmw == ir.RMWMin) && value.Type.Sign == ir.Unsigned {
		rmw += ir.RMWUMax - ir.RMWMax
	}
	old := c.Emit(ir.OpAtomicRMW, value.Type, c.destination(), value)
	old.Imm, old.Atomic.Ordering = uint64(rmw), ir.Monotonic
	c.give("original", old)
	return nil
}

func compareExchange(c *Call) *ir.Value {
	value := c.named("value")
	pair := c.Emit(ir.OpCmpXchg, c.Tuple(value.Type, c.Bool), c.destination(), c.named("compare"), value)
	pair.Imm, pair.Atomic.Ordering = uint64(ir.Monotonic), ir.Monotonic
	if c.named("original") != nil {
		c.give("original", c.Extract(pair, 0))
	}
	return nil
}

// reduce is a wave operation that combines lanes. The arithmetic ones become unsigned with their operand.
type reduce struct {
	op  ir.GPUOp
	how ir.Reduction
}

func (r reduce) lower(c *Call) *ir.Value {
	if r.how <= ir.ReduceMax && c.Type.Scalar().Sign == ir.Unsigned {
		r.how += ir.ReduceUSum - ir.ReduceSum
	}
	return c.ByRow(c.Type, append(c.Args, c.Const32(int(r.how))), func(t *ir.Type, args []*ir.Value) *ir.Value {
		return c.GPU(r.op, t, args...)
	})
}

func waveMatch(c *Call) *ir.Value {
	x := c.Args[0]
	if x.Type.Kind != ir.Matrix {
		return c.apply(ir.WaveMatch)
	}
	mask := c.GPU(ir.WaveMatch, c.Type, c.Part(x, 0))
	for row := 1; row < x.Type.Len; row++ {
		mask = c.Binary(ir.OpAnd, mask, c.GPU(ir.WaveMatch, c.Type, c.Part(x, row)))
	}
	return mask
}
