package bitcode

// The tables of names and the orders of uses, which is where an Encoding comes in.

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
	"github.com/gpuobj/gpuobj/container/grow"
)

// symbol is an entry in a table of names.
type symbol struct {
	name string
	id   uint32
	code uint8
}

func compareSymbols(a, b symbol) int {
	return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.id, b.id))
}

func (w *writer) moduleNames() {
	ids := make([]uint32, 0, len(w.m.Globals)+len(w.m.Funcs))
	for s := range w.m.Symbols() {
		if s.Name() != "" {
			ids = append(ids, uint32(w.constantID(s.Value)))
		}
	}
	entry := func(id uint32) symbol { return symbol{w.values[id].Name(), id, symbolValue} }
	slices.SortFunc(ids, func(a, b uint32) int { return compareSymbols(entry(a), entry(b)) })
	w.sortedTable("", len(ids), func(i int) symbol { return entry(ids[i]) })
}

func (w *writer) symbolTable(function string, names []symbol) {
	slices.SortFunc(names, compareSymbols)
	w.sortedTable(function, len(names), func(i int) symbol { return names[i] })
}

func (w *writer) sortedTable(function string, length int, entry func(int) symbol) {
	if length == 0 {
		return
	}
	order := w.symbolOrders[function]
	reorder := isPermutation(order, length)
	w.Enter(blockSymbols, 4)
	for i := range length {
		if reorder {
			i = int(order[i])
		}
		s := entry(i)
		abbrev := abbrevSymbol8
		if bitstream.IsChar6(s.name) {
			abbrev = choose(s.code == symbolBlock, abbrevBlockSymbol6, abbrevSymbol6)
		} else if s.code == symbolValue && isASCII(s.name) {
			abbrev = abbrevSymbol7
		}
		w.add(uint64(s.id))
		w.text(abbrev, int(s.code), s.name)
	}
	w.End()
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

// useListBlock leaves out the lists that would make a reader fail. A reader
// ignores those whose value now has another number of uses.
func (w *writer) useListBlock(function string, values, blocks int) {
	lists := slices.DeleteFunc(w.useLists[function], func(list UseList) bool {
		return uint64(list.Value) >= uint64(choose(list.Block, blocks, values)) ||
			len(list.Order) < 2 || !isPermutation(list.Order, len(list.Order))
	})
	if delete(w.useLists, function); len(lists) == 0 {
		return
	}
	w.Enter(blockUseLists, 3)
	for _, list := range lists {
		for _, i := range list.Order {
			w.add(uint64(i))
		}
		w.add(uint64(list.Value))
		w.emit(plain, choose(list.Block, useListBlock, useListValue))
	}
	w.End()
}

func (r *reader) symbolTable(function string) {
	named, last, inOrder := r.named[:0], "", true
	if r.body.f == nil {
		named = slices.Grow(named, len(r.m.Globals)+len(r.m.Funcs))
	}
	r.records(func() {
		id, name := r.field(), r.text()
		last, inOrder = name, inOrder && last <= name
		if r.Code == symbolBlock {
			r.block(id).Name, named = name, grow.Append(named, ^int32(id))
			return
		}
		v := r.values[r.index(id, len(r.values), "value")]
		if r.Code != symbolValue || v.IsLocal() != (r.body.f != nil) || !v.IsLocal() && v.Op != ir.OpGlobal && v.Op != ir.OpFunc {
			r.failf("value %d cannot have a name here", id)
		}
		v.SetName(name)
		named = grow.Append(named, int32(id))
	})
	if r.named = named; !inOrder {
		r.noteOrder(function)
	}
}

// noteOrder adds the table that has just been read to the encoding.
func (r *reader) noteOrder(function string) {
	names := make([]string, len(r.named))
	for i, id := range r.named {
		if id < 0 {
			names[i] = r.block(uint64(^id)).Name
		} else {
			names[i] = r.values[id].Name()
		}
	}
	table, sorted := SymbolTable{function, make([]uint32, len(names))}, slices.Sorted(slices.Values(names))
	for i, name := range names {
		place, _ := slices.BinarySearch(sorted, name)
		table.Order[i] = uint32(place)
	}
	r.encoding.SymbolTables = append(r.encoding.SymbolTables, table)
}

func (r *reader) useLists(function string) {
	r.encoding.UnsortedConstants = true
	r.records(func() {
		numbers := make([]uint32, max(len(r.fields), 1))
		for i := range numbers {
			numbers[i] = uint32(min(r.field(), math.MaxUint32))
		}
		last := len(numbers) - 1
		list := UseList{Function: function, Value: numbers[last], Block: r.Code == useListBlock, Order: numbers[:last]}
		r.encoding.UseLists = append(r.encoding.UseLists, list)
	})
}

// isPermutation reports whether order holds each number below n once.
func isPermutation(order []uint32, n int) bool {
	seen := make([]bool, len(order))
	for _, i := range order {
		if uint64(i) >= uint64(len(seen)) || seen[i] {
			return false
		}
		seen[i] = true
	}
	return len(order) == n
}
