package agent

import (
	"math/bits"
	"slices"
)

// A memo remembers the outcomes of recent brains. Mutation makes the same few
// variants of a successful brain over and over, and these need play only once.
// Signatures are compared in full, so a memo cannot change a result.
type memo struct{ slots []memoSlot }

type memoSlot struct {
	hash      uint64
	signature []uint32
	filled    bool
	busy      bool // its brain is playing, in one of several lives that are interleaved
	outcome
}

const (
	memoSlots = 1 << 12
	memoBytes = 8 << 20 // roughly, where signatures or scores are long
)

// find returns the slot for a signature, and whether it holds its outcome. If not, the caller fills it.
// A slot that is busy is left as it is.
func (m *memo) find(signature []uint32, keepScores bool, trials int) (*memoSlot, bool) {
	if m.slots == nil {
		size := 4 * (len(signature) + 1)
		if keepScores {
			size += 8 * trials
		}
		m.slots = make([]memoSlot, max(1, min(memoSlots, memoBytes/size)))
	}
	hash := uint64(len(signature))
	for _, word := range signature {
		hash = bits.RotateLeft64(hash+uint64(word), 29) * 0x9e3779b97f4a7c15
	}
	i, _ := bits.Mul64(hash, uint64(len(m.slots)))
	slot := &m.slots[i]
	if slot.busy {
		return slot, false
	}
	if slot.filled && slot.hash == hash && slices.Equal(slot.signature, signature) {
		return slot, true
	}
	slot.hash = hash
	slot.signature = append(slot.signature[:0], signature...)
	slot.filled = false
	return slot, false
}

func (s *memoSlot) fill(o *outcome) {
	s.copyFrom(o)
	s.filled = true
}
