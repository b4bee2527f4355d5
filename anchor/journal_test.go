package anchor

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

func TestOpen(t *testing.T) {
	legacy := &types.LegacyTx{Nonce: 3, To: &address, Data: []byte(message)}
	for _, data := range []types.TxData{legacy, &types.AccessListTx{To: &address, Data: []byte(message)}, selfSend(3, message)} {
		m, err := signFor(Yominet, testKey, data).Open(Yominet)
		check(t, err)
		want(t, "from", m.From, address)
		want(t, "to", *m.To, address)
		want(t, "data", string(m.Data), message)
	}

	good := signed(3, message)
	unsigned := selfSend(3, message)
	unsigned.ChainID = new(big.Int).SetUint64(Yominet)
	noSignature, err := encode(types.NewTx(unsigned))
	check(t, err)
	for text, bad := range map[string]Transaction{
		"not a transaction": {Raw: append(good.Raw[:len(good.Raw):len(good.Raw)], 0), Hash: good.Hash, Nonce: 3},
		"hash to":           {Raw: good.Raw, Nonce: 3},
		"nonce 3, not 4":    {Raw: good.Raw, Hash: good.Hash, Nonce: 4},
		"replay":            signFor(0, testKey, legacy),
		"for chain 1,":      signFor(1, testKey, legacy),
		"signature":         noSignature,
	} {
		_, err := bad.Open(Yominet)
		wantText(t, err, text)
	}
	_, err = good.Open(0)
	wantIs(t, err, errChainZero)
}

func TestJournalForm(t *testing.T) {
	zeros := common.Hash{}.Hex()
	journal := Journal{[]Transaction{{Raw: []byte{1}}, {Receipt: &Receipt{Time: noon}}}}
	want(t, "mined", journal.Mined(), nil)
	journal.Transactions[1] = Transaction{Raw: []byte{2}, Nonce: 4, SignedAtBlock: 7, Receipt: &Receipt{Status: 1, Block: 8, Time: noon}}
	want(t, "mined", journal.Mined(), &journal.Transactions[1])
	text, err := json.Marshal(journal)
	check(t, err)
	want(t, "JSON", strings.ReplaceAll(string(text), zeros, "H"), `{"transactions":[{"raw":"0x01","hash":"H","nonce":0,"signed_at_block":0},`+
		`{"raw":"0x02","hash":"H","nonce":4,"signed_at_block":7,"receipt":{"status":1,"block":8,"block_hash":"H","time":"2026-10-19T12:00:00Z"}}]}`)
}

func TestKeystore(t *testing.T) {
	t.Parallel()
	stored, address, err := NewKey([]byte("right"))
	check(t, err)
	for _, field := range []string{`"version":3`, `"n":65536`, `"p":1`} {
		want(t, field, strings.Contains(string(stored), field), true)
	}
	key, err := OpenKey(stored, []byte("right"))
	check(t, err)
	want(t, "address", key.Address(), address)
	_, err = OpenKey(stored, []byte("wrong"))
	wantIs(t, err, ErrWrongPassword)
	for _, damaged := range []string{"", "{}", strings.Replace(string(stored), `"salt"`, `"x"`, 1)} {
		_, err = OpenKey([]byte(damaged), []byte("right"))
		wantText(t, err, "damaged")
	}
}

func TestNetworks(t *testing.T) {
	for _, id := range []uint64{Yominet, 1, 10, 8453, 42161, 11155111} {
		network, ok := Known(id)
		want(t, "known", ok, true)
		want(t, "has an RPC URL", network.RPC != "", id == Yominet)
		want(t, "links the hash", strings.HasSuffix(network.TxURL(common.Hash{1}), "/"+common.Hash{1}.Hex()), true)
	}
	unknown, ok := Known(1337)
	want(t, "known", ok, false)
	want(t, "URL", unknown.TxURL(common.Hash{1}), "")
}

func TestFormatETH(t *testing.T) {
	for wei, text := range map[int64]string{0: "0 ETH", 1: "0.000000000000000001 ETH", 5e11: "0.0000005 ETH", 2e18: "2 ETH"} {
		want(t, "amount", FormatETH(big.NewInt(wei)), text)
	}
}
