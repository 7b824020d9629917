// Package identity loads or makes the certificate by which players know a hub.
package identity

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/sortie/sortie/hub/internal/datadir"
)

// Load reads a certificate chain and its key, which may share one PEM file.
func Load(certFile, keyFile string) (*tls.Certificate, error) {
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("the certificate %s with the key %s: %w", certFile, keyFile, err)
	}
	return &certificate, nil
}

// LoadOrMake reads the hub's own certificate and key from one file, and makes
// them if it does not exist. It never replaces a damaged one: players have
// pinned the key.
func LoadOrMake(path string) (*tls.Certificate, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := datadir.WriteFile(path, generate); err != nil {
			return nil, fmt.Errorf("cannot save the hub's key: %w", err)
		}
	}
	certificate, err := tls.LoadX509KeyPair(path, path)
	if err != nil {
		return nil, fmt.Errorf("the hub's key %s: %w; restore it from a backup, or delete it to make a new one, "+
			"which every player must then accept", path, err)
	}
	return &certificate, nil
}

// Encode writes a certificate chain and its key as one PEM file.
func Encode(w io.Writer, certificate *tls.Certificate) error {
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		return err
	}
	for _, der := range certificate.Certificate {
		if err := pem.Encode(w, &pem.Block{Type: "CERTIFICATE", Bytes: der}); err != nil {
			return err
		}
	}
	return pem.Encode(w, &pem.Block{Type: "PRIVATE KEY", Bytes: key})
}

func generate(w io.Writer) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // the curve that every TLS library has
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Sortie hub"},
		NotBefore:   time.Unix(0, 0),
		NotAfter:    time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC), // RFC 5280's "never"
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	return Encode(w, &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key})
}
