package player

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
)

// maxMessages is how many messages wait for [Hub.Messages]. Past it the oldest go.
const maxMessages = 2048

// Messages takes the chat, whispers and announcements that have arrived since
// the last call. They include the player's own. Each comes once and in order,
// even if the connection dropped for a while.
func (h *Hub) Messages() []lobby.Message {
	h.mu.Lock()
	defer h.mu.Unlock()
	messages := h.messages
	h.messages = nil
	return messages
}

// Say speaks to all who are logged in. [Room.Say] speaks to a room.
func (h *Hub) Say(ctx context.Context, text string) error {
	return h.call(ctx, lobby.IDSay, lobby.Say{Text: text}, nil)
}

// Whisper speaks to one player, wherever they are.
func (h *Hub) Whisper(ctx context.Context, name, text string) error {
	if strings.TrimSpace(name) == "" {
		return lobby.Errorf(lobby.CodeInvalid, "a whisper needs a player's name")
	}
	return h.call(ctx, lobby.IDSay, lobby.Say{To: name, Text: text}, nil)
}

// Mute stops or restarts a name's chat and whispers. The hub remembers it.
func (h *Hub) Mute(ctx context.Context, name string, muted bool) error {
	var profile lobby.Profile
	if err := h.call(ctx, lobby.IDMute, lobby.Mute{Name: name, Undo: !muted}, &profile); err != nil {
		return err
	}
	h.updateProfile(profile)
	return nil
}

// Muted lists the names that the player has muted.
func (h *Hub) Muted() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.profile.Muted)
}

// Hides reports whether a room's notice is chat from a muted name. That does not
// pass through the hub, so the client must leave it out. The Hub may be nil.
func (h *Hub) Hides(notice Notice) bool {
	if h == nil || notice.Kind != NoticeChat {
		return false
	}
	speaker := lobby.FoldName(notice.Name)
	return slices.ContainsFunc(h.Muted(), func(name string) bool { return lobby.FoldName(name) == speaker })
}

// Who lists the players whose names hold some text, or all with "".
func (h *Hub) Who(ctx context.Context, text string) (players lobby.Players, err error) {
	err = h.call(ctx, lobby.IDWho, lobby.Who{Name: text}, &players)
	return players, err
}

func (h *Hub) receiveMessages(batch lobby.Messages) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cursor = batch.Cursor
	if batch.Gap {
		h.keepNotice("some earlier messages were missed")
	}
	for _, message := range batch.Messages {
		if message.Kind == lobby.KindWhisper && message.From != h.profile.Name {
			h.whisperer = message.From
		}
		h.keep(message)
	}
	h.signal()
}

// keepNotice and keep are called with mu held.
func (h *Hub) keepNotice(text string) {
	h.keep(lobby.Message{Kind: lobby.KindNotice, Text: text, At: time.Now().UnixMilli()})
}

func (h *Hub) keep(message lobby.Message) {
	if len(h.messages) == maxMessages {
		h.messages = h.messages[1:]
	}
	h.messages = append(h.messages, message)
}
