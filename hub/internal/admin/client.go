package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"

	"github.com/sortie/sortie/hub/internal/datadir"
)

const maxErrorSize = 16 << 10

// ErrNoRoom is wrapped by the error for a room that does not exist.
var ErrNoRoom = errors.New("there is no room")

// Client talks to one hub.
type Client struct {
	dir  string
	http http.Client
}

// Find returns a client for the hub of the first of dirs that has one running.
func Find(ctx context.Context, dirs ...string) (*Client, error) {
	var denied string
	for _, dir := range dirs {
		conn, err := dial(ctx, dir)
		switch {
		case err == nil:
			_ = conn.Close()
			return &Client{dir: dir, http: http.Client{Transport: &http.Transport{
				DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, dir) },
				DisableCompression: true,
				DisableKeepAlives:  true,
			}}}, nil
		case errors.Is(err, fs.ErrPermission):
			denied = dir
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ECONNREFUSED):
			return nil, fmt.Errorf("cannot reach the hub in %s: %w", dir, err)
		}
	}
	if denied != "" {
		return nil, fmt.Errorf("the hub in %s belongs to another user: run this command with sudo", denied)
	}
	return nil, fmt.Errorf("no hub is running in %s: start hubd, or name its directory with --data-dir", strings.Join(dirs, " or "))
}

func dial(ctx context.Context, dir string) (conn net.Conn, err error) {
	err = datadir.WithSocket(dir, func(path string) error {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
		return err
	})
	return conn, err
}

// Call makes a request and decodes the answer into reply.
func (c *Client) Call(ctx context.Context, route string, query url.Values, reply any) error {
	var body strings.Builder
	if err := c.Stream(ctx, route, query, &body); err != nil {
		return err
	}
	return json.Unmarshal([]byte(body.String()), reply)
}

// Stream makes a request and copies the answer to w as it arrives.
func (c *Client) Stream(ctx context.Context, route string, query url.Values, w io.Writer) error {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, "http://hub"+path+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("the hub in %s did not answer: %w", c.dir, errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusGone:
		return fmt.Errorf("%w %s", ErrNoRoom, query.Get("room"))
	case http.StatusNotFound:
		return errors.New("the running hub is too old for this command: restart it")
	default:
		sentence, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorSize))
		return errors.New(strings.TrimSpace(string(sentence)))
	}
	if _, err := io.Copy(w, response.Body); errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the hub in %s went away", c.dir)
	} else if err != nil {
		return err
	}
	if sentence := response.Trailer.Get(ErrorTrailer); sentence != "" {
		return errors.New(sentence)
	}
	return nil
}
