package gymnasium

import (
	"slices"
	"sync"
	"time"
)

// A child that nobody has borrowed for this long is closed. Starting another takes about a tenth of it.
const longestIdle = 5 * time.Second

// A pool lends out children for one life or one batch at a time, so that there are only as many as play at once,
// however many conditions, tasks and stored brains share an environment.
type pool struct {
	mu   sync.Mutex
	idle []idleChild
}

type idleChild struct {
	*child
	expiry *time.Timer
}

func (p *pool) borrow(argument string) (*child, error) {
	for {
		c := p.take(func(c *child) bool { return c.argument == argument })
		if c == nil {
			return startChild(argument)
		}
		select {
		case <-c.ended: // killed while it waited, which cost no score
			c.close()
		default:
			return c, nil
		}
	}
}

// take removes the last idle child that matches, or returns nil.
func (p *pool) take(matches func(*child) bool) *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, c := range slices.Backward(p.idle) {
		if matches(c.child) {
			c.expiry.Stop()
			p.idle = slices.Delete(p.idle, i, i+1)
			return c.child
		}
	}
	return nil
}

func (p *pool) giveBack(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	expiry := time.AfterFunc(longestIdle, func() {
		if p.take(func(other *child) bool { return other == c }) != nil {
			c.close()
		}
	})
	p.idle = append(p.idle, idleChild{c, expiry})
}

func (p *pool) close() {
	var closing sync.WaitGroup
	defer closing.Wait()
	for {
		c := p.take(func(*child) bool { return true })
		if c == nil {
			return
		}
		closing.Go(c.close)
	}
}
