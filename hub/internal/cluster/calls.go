package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// callTimeout outlasts a supervisor's own wait for a room.
	callTimeout = 8 * time.Second
	// surveyTimeout is how long each hub has to answer a question to all.
	surveyTimeout = 2 * time.Second
	// catchUpTimeout bounds the wait for a call's effect to show in a feed.
	catchUpTimeout = time.Second
)

// none is a request or a reply with nothing in it.
type none struct{}

// methods is all that one hub may ask of another.
func (c *Cluster) methods() map[string]method {
	return map[string]method{
		"Follow":   c.serveFeed,
		"Receive":  c.serveReceive,
		"Logs":     c.serveLogs,
		"Replay":   c.serveReplay,
		"Create":   unary(c, c.createHere),
		"Admit":    unary(c, c.admitHere),
		"Remove":   unary(c, c.removeHere),
		"Start":    unary(c, c.startHere),
		"Stop":     unary(c, c.stopHere),
		"Kill":     unary(c, c.killHere),
		"Restart":  unary(c, c.restartHere),
		"Move":     unary(c, c.moveFromHere),
		"TakeOver": unary(c, c.takeOverHere),
		"Survey":   unary(c, c.surveyHere),
		"Replays":  unary(c, c.replaysHere),
		"Whisper":  unary(c, c.whisperHere),
		"Order":    unary(c, c.orderHere),
	}
}

// answer also says how far the hub's feed must be read to see the call's effect.
type answer[Reply any] struct {
	Reply    Reply
	Revision uint64
}

func unary[Request, Reply any](c *Cluster, handle func(context.Context, Request) (Reply, error)) method {
	return func(call stream) error {
		var request Request
		if err := call.RecvMsg(&request); err != nil {
			return err
		}
		reply, err := handle(call.Context(), request)
		if err != nil {
			return err
		}
		return call.SendMsg(answer[Reply]{Reply: reply, Revision: c.publishRooms()})
	}
}

// ask has a hub run a method, whose handler is here. A hubID of "" is this hub.
func ask[Request, Reply any](
	ctx context.Context, c *Cluster, hubID, name string, here func(context.Context, Request) (Reply, error), request Request,
) (Reply, error) {
	if hubID == "" {
		return here(ctx, request)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var answered answer[Reply]
	call, err := c.open(ctx, hubID, name, request)
	if err == nil {
		err = call.RecvMsg(&answered)
	}
	if err != nil {
		return answered.Reply, err
	}
	ctx, stop := context.WithTimeout(ctx, catchUpTimeout)
	defer stop()
	c.await(ctx, func() bool {
		p := c.peer(hubID)
		return p.conn == nil || p.revision >= answered.Revision
	})
	return answered.Reply, nil
}

func (c *Cluster) open(ctx context.Context, hubID, name string, request any) (stream, error) {
	conn := c.peer(hubID).conn
	if conn == nil {
		return nil, errAway
	}
	return openOn(ctx, conn, name, request)
}

// askOthers runs a method on each hub that answers, and returns the replies by hub.
func askOthers[Request, Reply any](
	ctx context.Context, c *Cluster, name string, here func(context.Context, Request) (Reply, error), request Request,
) (replies map[string]Reply, failures error) {
	var (
		asking sync.WaitGroup
		mu     sync.Mutex
	)
	replies = map[string]Reply{}
	for _, p := range c.heardPeers() {
		asking.Go(func() {
			reply, err := ask(ctx, c, p.ID, name, here, request)
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", p.Name, err))
			} else {
				replies[p.ID] = reply
			}
		})
	}
	asking.Wait()
	return replies, failures
}
