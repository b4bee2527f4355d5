package anchor

import (
	"crypto/ecdsa"
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/accounts/keystore"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/google/uuid"
)

const scryptN, scryptP = 1 << 16, 1

// A Key signs for one address.
type Key struct {
	private *ecdsa.PrivateKey
}

// NewKey makes a key and returns it as a version 3 keystore, which wallets can import.
func NewKey(password []byte) (keystoreJSON []byte, address common.Address, err error) {
	private, err := crypto.GenerateKey()
	if err != nil {
		return nil, common.Address{}, err
	}
	address = crypto.PubkeyToAddress(private.PublicKey)
	key := &keystore.Key{Id: uuid.New(), Address: address, PrivateKey: private}
	keystoreJSON, err = keystore.EncryptKey(key, string(password), scryptN, scryptP)
	return keystoreJSON, address, err
}

// OpenKey decrypts a keystore, or returns [ErrWrongPassword].
func OpenKey(keystoreJSON, password []byte) (key *Key, err error) {
	// go-ethereum panics on a keystore whose parameters are missing or mistyped.
	defer func() {
		if recover() != nil {
			key, err = nil, errors.New("the anchor key is damaged: its encryption parameters are malformed")
		}
	}()
	opened, err := keystore.DecryptKey(keystoreJSON, string(password))
	if errors.Is(err, keystore.ErrDecrypt) {
		return nil, ErrWrongPassword
	}
	if err != nil {
		return nil, fmt.Errorf("the anchor key is damaged: %w", err)
	}
	return &Key{opened.PrivateKey}, nil
}

// Address returns the address that the key signs for.
func (k *Key) Address() common.Address {
	return crypto.PubkeyToAddress(k.private.PublicKey)
}
