package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/sortie/sortie/hub/internal/lobby"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// Share tells the other hubs of a login.
func (c *Cluster) Share(login lobby.Login) { c.feed.share(login) }

// Post passes a message on to the other hubs' players.
func (c *Cluster) Post(message proto.Message) { c.feed.post(message) }

type whisper struct {
	PlayerID string
	Message  proto.Message
}

// Whisper hands a message to the hub at which a player is logged in.
func (c *Cluster) Whisper(ctx context.Context, hubID, playerID string, message proto.Message) error {
	_, err := ask(ctx, c, hubID, "Whisper", c.whisperHere, whisper{playerID, message})
	return err
}

func (c *Cluster) whisperHere(_ context.Context, request whisper) (none, error) {
	return none{}, c.lobby.HearWhisper(request.PlayerID, request.Message)
}

// Order has every other hub carry one out. The error names those that did not.
func (c *Cluster) Order(ctx context.Context, order lobby.Order) error {
	_, err := askOthers(ctx, c, "Order", c.orderHere, order)
	for _, p := range c.unheardPeers() {
		err = errors.Join(err, fmt.Errorf("%s does not answer", p.Name))
	}
	return err
}

func (c *Cluster) orderHere(ctx context.Context, order lobby.Order) (none, error) {
	return none{}, c.lobby.HearOrder(ctx, order)
}
