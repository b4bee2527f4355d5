package anchor

import (
	"context"
	"math/big"
	"reflect"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/ethclient"
	"github.com/ethereum/go-ethereum/ethclient/simulated"
)

const simulatedChain = 1337

// A miner commits a block after each broadcast, which the simulated backend does not do by itself.
type miner struct {
	Caller
	backend *simulated.Backend
}

func (m miner) CallContext(ctx context.Context, result any, method string, args ...any) error {
	err := m.Caller.CallContext(ctx, result, method, args...)
	if method == "eth_sendRawTransaction" {
		m.backend.Commit()
	}
	return err
}

func newGeth(t *testing.T) (*bench, miner) {
	t.Parallel()
	backend := simulated.NewBackend(types.GenesisAlloc{address: {Balance: ether}})
	t.Cleanup(func() { backend.Close() })
	// The backend hides its RPC client in an embedded field.
	m := miner{reflect.ValueOf(backend.Client()).Field(0).Interface().(*ethclient.Client).Client(), backend}
	client, err := NewClient(t.Context(), m, simulatedChain)
	check(t, err)
	client.Poll = 10 * time.Millisecond
	return &bench{T: t, client: client}, m
}

func TestGeth(t *testing.T) {
	b, _ := newGeth(t)
	b.roundTrip()
}

func TestGethTakesAReplacement(t *testing.T) {
	b, m := newGeth(t)
	price, err := b.client.price(t.Context())
	check(t, err)
	cheap := selfSend(0, message)
	cheap.GasFeeCap, cheap.GasTipCap = price.Sub(price, big.NewInt(1)), big.NewInt(1)
	first := b.attempt(signFor(simulatedChain, testKey, cheap))
	check(t, m.Caller.CallContext(t.Context(), nil, "eth_sendRawTransaction", first.Raw))
	sent, err := b.send()
	check(t, err)
	want(t, "nonce", sent.Nonce, 0)
	want(t, "attempts", len(b.saved.Transactions), 2)
	want(t, "hash", sent.Hash, b.saved.Transactions[1].Hash)
}

// roundTrip sends three messages to a new chain and reads each back in every way.
func (b *bench) roundTrip() {
	t, ctx, c := b.T, b.Context(), b.client
	head, err := c.Head(ctx)
	check(t, err)
	want(t, "head of a new chain", head, 0)
	for nonce := range uint64(3) {
		b.saved = Journal{}
		order := b.order()
		order.MinNonce = nonce
		sent, err := c.Send(ctx, order)
		check(t, err)
		want(t, "nonce", sent.Nonce, nonce)

		seen, err := c.Look(ctx, sent)
		check(t, err)
		want(t, "inclusion", seen.Inclusion, Included)
		fetched, err := c.Fetch(ctx, sent.Hash)
		check(t, err)
		want(t, "fetched bytes", fetched.Raw.String(), sent.Raw.String())
		want(t, "fetched receipt", *fetched.Receipt, *sent.Receipt)
		found, err := c.Find(ctx, address, 0, 0, sent.Receipt.Block)
		check(t, err)
		want(t, "block of nonce 0", found.Receipt.Block, 1)
		_, err = c.Find(ctx, address, nonce+1, 0, sent.Receipt.Block)
		wantIs(t, err, ErrNotFound)
	}

	b.saved = Journal{[]Transaction{signFor(c.chainID, testKey, selfSend(2, "overtaken"))}}
	order := b.order()
	order.Message = []byte("overtaken")
	sent, err := c.Send(ctx, order)
	check(t, err)
	want(t, "nonce after a rival", sent.Nonce, 3)
}
