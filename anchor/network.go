package anchor

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/shopspring/decimal"
)

// Yominet is the chain id of Kamigotchi's rollup.
const Yominet uint64 = 428962654539583

// A Network is a chain known by name. RPC is empty if the user must choose a node.
type Network struct {
	Name, RPC string
	txPage    string // the explorer's address for a transaction, less the hash
}

var networks = map[uint64]Network{
	Yominet: {
		Name:   "Yominet",
		RPC:    "https://jsonrpc-yominet-1.anvil.asia-southeast.initia.xyz",
		txPage: "https://scan.initia.xyz/yominet-1/evm-txs/",
	},
	1:        {Name: "Ethereum mainnet", txPage: "https://etherscan.io/tx/"},
	10:       {Name: "OP Mainnet", txPage: "https://optimistic.etherscan.io/tx/"},
	8453:     {Name: "Base", txPage: "https://basescan.org/tx/"},
	42161:    {Name: "Arbitrum One", txPage: "https://arbiscan.io/tx/"},
	11155111: {Name: "Sepolia", txPage: "https://sepolia.etherscan.io/tx/"},
}

// Known returns what is built in about a chain.
func Known(chainID uint64) (Network, bool) {
	network, ok := networks[chainID]
	return network, ok
}

// TxURL returns the explorer's page for a transaction, or "" if there is no explorer.
func (n Network) TxURL(hash common.Hash) string {
	if n.txPage == "" {
		return ""
	}
	return n.txPage + hash.Hex()
}

// FormatETH writes an amount exactly, as in "0.0000005 ETH".
func FormatETH(wei *big.Int) string {
	if wei == nil {
		return "0 ETH"
	}
	return decimal.NewFromBigInt(wei, -18).String() + " ETH"
}
