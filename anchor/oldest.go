package anchor

import (
	"context"
	"slices"
)

// Oldest returns the first block above a pruned one that the node serves, or nil if there is none.
func (c *Client) Oldest(ctx context.Context, pruned uint64) (*Block, error) {
	head, err := c.Head(ctx)
	if err != nil {
		return nil, err
	}
	const probes = 100 // in one batch
	var oldest *Block
	for low, high := pruned, head; low < high; {
		var numbers []uint64
		step := (high-low-1)/probes + 1
		for n := low; n < high; {
			n += min(step, high-n)
			numbers = append(numbers, n)
		}
		blocks, err := c.Blocks(ctx, numbers)
		if err != nil {
			return nil, err
		}
		first := slices.IndexFunc(blocks, func(b *Block) bool { return b != nil })
		if first < 0 {
			break
		} else if first > 0 {
			low = numbers[first-1]
		}
		oldest, high = blocks[first], numbers[first]-1
	}
	return oldest, nil
}
