// Package evolve runs generations of selection on any kind of organism.
//
// A [Model] says what organisms are, a [Selector] chooses the parents, and an
// [Engine] replaces the population whole, again and again. A [Lineage] can
// follow along to find the line of descent.
//
// All randomness is addressed by generation, slot and purpose, so a run gives
// the same organisms on any number of threads, and can be stopped and restored
// from its population alone.
package evolve

import (
	"cmp"

	"evocog.example/evocog/random"
)

// A Model makes, varies and scores organisms of type O. An engine uses one
// model for each thread, so a model may keep scratch memory, but what it
// computes must depend on its arguments alone.
type Model[O any] interface {
	Traits() Traits

	// Found makes the zero value o a founder.
	Found(o *O, rng *random.Stream)

	// Copy makes dst equal to src, sharing nothing that Vary changes. dst is a
	// zero value or a dead organism, whose memory may be reused.
	Copy(dst, src *O)

	// Vary turns a copy of the first parent into a child, by crossing it with
	// the other parents, if there are any, and mutating it.
	Vary(child *O, mates []*O, rng *random.Stream)

	// Evaluate fills in the scores of a batch.
	Evaluate(b Batch[O]) error
}

// A Prefetcher is a Model that can bring parents into the CPU's cache just
// before they mate. In a large population, fetching many at once is several
// times faster than waiting for each in turn.
type Prefetcher[O any] interface {
	Prefetch(parents []*O)
}

// Traits is what the engine needs to know about a model.
type Traits struct {
	Parents     int  // of each child
	Cases       int  // tests on which each organism is scored separately
	Logarithmic bool // Evaluate gives the natural logarithm of fitness, which cannot overflow
	HasMerit    bool // Evaluate also fills in Batch.Merit

	// LeastBatch, unless it is 0, says that scoring fewer organisms in one call wastes time.
	// A batch is smaller only if some threads would otherwise have none.
	LeastBatch int

	// Branch, unless it is 0, gives the run other randomness than its key alone would. A run that starts
	// from the organisms of an earlier one needs that, or it would repeat the earlier one's mutations.
	Branch int
}

// A Batch is a stretch of one generation, to be scored.
type Batch[O any] struct {
	Generation int
	Organisms  []*O
	Fitness    []float64
	Merit      []float64   // see Scores; nil unless the model has it
	Cases      [][]float64 // by organism, higher being better; nil unless selection wants them

	lives random.Key
	first int
}

// Life returns the key for whatever is random in the life of organism i.
func (b Batch[O]) Life(i int) random.Key { return b.lives.At(b.first + i) }

// Scores holds what selection sees of a population.
type Scores struct {
	Fitness     []float64
	Cases       [][]float64
	Logarithmic bool // Fitness holds logarithms

	// Merit, unless it is nil, is how well each organism did, apart from the weight
	// that Fitness gives it as a parent. The best and the elite go by it.
	Merit []float64
}

// Best returns the slot of the best organism, the first on a tie.
func (s *Scores) Best() int {
	best := 0
	for i := range s.Fitness {
		if s.compare(i, best) > 0 {
			best = i
		}
	}
	return best
}

// compare is positive if the organism in slot a is better than that in slot b: by merit, and then by fitness.
func (s *Scores) compare(a, b int) int {
	if s.Merit != nil && s.Merit[a] != s.Merit[b] {
		return cmp.Compare(s.Merit[a], s.Merit[b])
	}
	return cmp.Compare(s.Fitness[a], s.Fitness[b])
}

// A Population is one scored generation. The founders are generation 0.
type Population[O any] struct {
	Generation int
	Members    []*O
	Parents    []int // the slot of each member's first parent in the generation before
	Scores
}
