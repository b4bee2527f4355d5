package ots

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"time"
)

var esploraServers = []string{"https://blockstream.info/api", "https://mempool.space/api"}

// A Block is a Bitcoin block as one server reported it.
type Block struct {
	Height uint64    `json:"height"`
	Hash   string    `json:"hash"`   // hex, as explorers show it
	Time   time.Time `json:"time"`   // the miner's, in UTC; good to a few hours
	Server string    `json:"server"` // its scheme and host
}

type soundBlock struct {
	Block
	root []byte
}

// An explorer finds blocks for one Confirm. It asks about no height twice, and
// gives up on a server that is down, so a hang costs one time-out.
type explorer struct {
	client   *Client
	servers  []string
	down     map[string]bool
	blocks   map[uint64]*soundBlock // nil where no server could tell
	problems *problemList
}

func (c *Client) newExplorer(problems *problemList) *explorer {
	servers := esploraServers
	if c.Esplora != "" {
		servers = []string{c.Esplora}
	}
	return &explorer{c, servers, map[string]bool{}, map[uint64]*soundBlock{}, problems}
}

func (x *explorer) asked(height uint64) bool {
	_, asked := x.blocks[height]
	return asked
}

// block returns nil if no server has a sound header for height.
func (x *explorer) block(ctx context.Context, height uint64) *soundBlock {
	if x.asked(height) {
		return x.blocks[height]
	}
	x.blocks[height] = nil
	for _, server := range x.servers {
		if x.down[server] {
			continue
		}
		block, err := x.fetchBlock(ctx, server, height)
		if err == nil {
			x.blocks[height] = block
			return block
		}
		x.problems.add(serverError(server, fmt.Errorf("block %d: %w", height, err)))
	}
	return nil
}

func (x *explorer) fetchBlock(ctx context.Context, server string, height uint64) (*soundBlock, error) {
	hash, err := x.fetchHex(ctx, server, fmt.Sprintf("block-height/%d", height), sha256.Size)
	if err != nil {
		return nil, err
	}
	raw, err := x.fetchHex(ctx, server, fmt.Sprintf("block/%x/header", hash), headerSize)
	if err != nil {
		return nil, err
	}
	h := header(raw)
	if err := h.check(hash, x.client.Network); err != nil {
		return nil, err
	}
	return &soundBlock{Block{height, hex.EncodeToString(hash), h.time(), origin(server)}, h.root()}, nil
}

func (x *explorer) fetchHex(ctx context.Context, server, path string, size int) ([]byte, error) {
	text, err := x.client.call(ctx, server, path, "text/plain", nil)
	if err != nil {
		x.down[server] = !errors.Is(err, errNotFound)
		return nil, err
	}
	data, err := hex.AppendDecode(nil, bytes.TrimSpace(text))
	if err != nil || len(data) != size {
		return nil, fmt.Errorf("it answered %.40q, not %d bytes in hex", text, size)
	}
	return data, nil
}
