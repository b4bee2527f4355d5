package anchor

import (
	"cmp"
	"context"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/params"
)

// DefaultMaxFee is 0.001 ETH, in wei.
const DefaultMaxFee = params.Ether / 1000

// Yominet will not estimate for an address that was never funded. Its
// estimates run from about 100,000 to 200,000.
const standInGas, standInGasPerByte = 300_000, 100

// A Quote compares an address's balance with what one message needs in it, in wei.
type Quote struct {
	Balance, Fee *big.Int
}

// Quote prices one message. For an unfunded address the gas may be a generous guess.
func (c *Client) Quote(ctx context.Context, address common.Address, message []byte) (Quote, error) {
	t, err := c.terms(ctx, address, message)
	if err != nil {
		return Quote{}, err
	}
	return Quote{Balance: t.balance, Fee: t.need()}, nil
}

// terms are what a transaction would be signed with.
type terms struct {
	balance *big.Int
	gas     uint64
	guessed bool
	feeCap  *big.Int
	tip     *big.Int // nil on a chain without a base fee
}

func (c *Client) terms(ctx context.Context, address common.Address, message []byte) (t terms, err error) {
	if t.balance, err = c.amount(ctx, "eth_getBalance", address, "latest"); err != nil {
		return terms{}, err
	}
	// No margin is added: Yominet charges the whole fee cap.
	if t.feeCap, err = c.price(ctx); err != nil {
		return terms{}, err
	}
	t.gas, err = c.number(ctx, "eth_estimateGas", struct {
		From common.Address `json:"from"`
		To   common.Address `json:"to"`
		Data hexutil.Bytes  `json:"data"`
	}{address, address, message})
	if answered(err) && t.balance.Sign() == 0 {
		t.gas, t.guessed = standInGas+standInGasPerByte*uint64(len(message)), true
		return t, nil
	}
	return t, err
}

func (c *Client) price(ctx context.Context) (*big.Int, error) {
	return c.amount(ctx, "eth_gasPrice")
}

// tipFor returns the part of a suggested price that is above the base fee, or nil if the chain has none.
func (c *Client) tipFor(ctx context.Context, price *big.Int) (*big.Int, error) {
	latest, err := c.latest(ctx)
	if err != nil || latest.BaseFee == nil {
		return nil, err
	}
	return larger(new(big.Int), new(big.Int).Sub(price, latest.BaseFee.ToInt())), nil
}

func (t terms) fee() *big.Int {
	return new(big.Int).Mul(t.feeCap, new(big.Int).SetUint64(t.gas))
}

// need is a wei more than the fee, as Yominet demands.
func (t terms) need() *big.Int {
	return new(big.Int).Add(t.fee(), common.Big1)
}

// outbid raises the terms enough for geth's pool to drop old in their favour: over a tenth on both figures.
func (t *terms) outbid(old *types.Transaction) {
	raised := func(wei *big.Int) *big.Int {
		tenth := new(big.Int).Div(wei, big.NewInt(10))
		return tenth.Add(tenth, wei).Add(tenth, common.Big1)
	}
	t.feeCap = larger(t.feeCap, raised(old.GasFeeCap()))
	if t.tip != nil {
		t.tip = larger(t.tip, raised(old.GasTipCap()))
	}
}

func (c *Client) afford(address common.Address, t terms) error {
	if ceiling := cmp.Or(c.MaxFee, big.NewInt(DefaultMaxFee)); !t.guessed && t.fee().Cmp(ceiling) > 0 {
		return &FeeError{Fee: t.fee(), Max: ceiling}
	}
	if t.balance.Cmp(t.need()) < 0 {
		return &FundsError{Address: address, Balance: t.balance, Need: t.need()}
	}
	return nil
}

func (t terms) selfSend(address common.Address, nonce uint64, message []byte) types.TxData {
	if t.tip == nil {
		return &types.LegacyTx{Nonce: nonce, To: &address, Data: message, Gas: t.gas, GasPrice: t.feeCap}
	}
	return &types.DynamicFeeTx{Nonce: nonce, To: &address, Data: message, Gas: t.gas, GasFeeCap: t.feeCap, GasTipCap: t.tip}
}

func larger(a, b *big.Int) *big.Int {
	if a.Cmp(b) < 0 {
		return b
	}
	return a
}
