package prereg

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"
	"github.com/sigstore/sigstore/pkg/signature/options"

	"github.com/stele-tools/stele/merkle"
)

const (
	bundleMediaType = "application/vnd.dev.sigstore.bundle.v0.3+json"
	digestAlgorithm = "SHA2_256"
)

// A bundle is a Sigstore bundle with no transparency log. With any further
// field, cosign would fall back to its legacy format.
type bundle struct {
	MediaType            string `json:"mediaType"`
	VerificationMaterial struct {
		PublicKey struct {
			Hint []byte `json:"hint"`
		} `json:"publicKey"`
	} `json:"verificationMaterial"`
	MessageSignature struct {
		MessageDigest struct {
			Algorithm string `json:"algorithm"`
			Digest    []byte `json:"digest"`
		} `json:"messageDigest"`
		Signature []byte `json:"signature"`
	} `json:"messageSignature"`
}

// A publicKey is known by its hint: the SHA-256 of its PKIX form.
type publicKey struct {
	*ecdsa.PublicKey
	hint merkle.Hash
}

func parsePublicKey(pem []byte) (publicKey, error) {
	parsed, err := cryptoutils.UnmarshalPEMToPublicKey(pem)
	key, ok := parsed.(*ecdsa.PublicKey)
	if err != nil || !ok || key.Curve != elliptic.P256() {
		return publicKey{}, errors.New("is not an ECDSA P-256 public key in PEM form")
	}
	der, err := cryptoutils.MarshalPublicKeyToDER(key)
	return publicKey{key, merkle.Sum(der)}, err
}

func (m *Manifest) publicKey() (publicKey, error) { return parsePublicKey(m.attached[m.SigningKey]) }

type signingKey struct {
	private *ecdsa.PrivateKey
	hint    merkle.Hash
}

// sign returns the bundle for a file.
func (k signingKey) sign(file []byte) ([]byte, error) {
	signer, err := signature.LoadSigner(k.private, crypto.SHA256)
	if err != nil {
		return nil, err
	}
	digest, b := merkle.Sum(file), bundle{MediaType: bundleMediaType}
	b.VerificationMaterial.PublicKey.Hint = k.hint[:]
	b.MessageSignature.MessageDigest.Algorithm = digestAlgorithm
	b.MessageSignature.MessageDigest.Digest = digest[:]
	if b.MessageSignature.Signature, err = signer.SignMessage(bytes.NewReader(file)); err != nil {
		return nil, err
	}
	return marshal(b)
}

// checkSignature checks that the frozen manifest's key signed the file with this hash.
func checkSignature(frozen *Manifest, file merkle.Hash, raw []byte) error {
	if frozen == nil {
		return ErrNoKey
	}
	key, err := frozen.publicKey()
	if err != nil {
		return ErrNoKey
	}
	var b bundle
	if err := json.Unmarshal(raw, &b, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("is not a Sigstore bundle: %.300s", err.Error())
	}
	signed := b.MessageSignature.MessageDigest
	switch {
	case b.MediaType != bundleMediaType || signed.Algorithm != digestAlgorithm:
		return errors.New("is not a v0.3 Sigstore bundle over SHA-256")
	case !bytes.Equal(signed.Digest, file[:]):
		return fmt.Errorf("signs the hash %.32x, but %s has %s: the entry was edited", signed.Digest, StatementFile, file)
	case !bytes.Equal(b.VerificationMaterial.PublicKey.Hint, key.hint[:]):
		return errors.New("names another key than the manifest's")
	}
	verifier, err := signature.LoadVerifier(key.PublicKey, crypto.SHA256)
	if err != nil {
		return err
	}
	if verifier.VerifySignature(bytes.NewReader(b.MessageSignature.Signature), nil, options.WithDigest(file[:])) != nil {
		return errors.New("is not a signature by the manifest's key")
	}
	return nil
}
