package lobby

import (
	"cmp"
	"slices"

	proto "github.com/sortie/sortie/protocol/lobby"
)

// elsewhere holds the logins at other hubs. While news travels, it may have a
// player or a name more than once. The zero value is ready for use.
type elsewhere struct {
	byID map[string][]*presence
	// sorted is in order of name.
	sorted []*presence
}

func byName(a, b *presence) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.hub, b.hub), cmp.Compare(a.id, b.id))
}

func (e *elsewhere) add(p *presence) {
	if e.byID == nil {
		e.byID = map[string][]*presence{}
	}
	at, _ := slices.BinarySearchFunc(e.sorted, p, byName)
	e.sorted, e.byID[p.id] = slices.Insert(e.sorted, at, p), append(e.byID[p.id], p)
}

func (e *elsewhere) remove(hub, id string) {
	if i := slices.IndexFunc(e.byID[id], func(p *presence) bool { return p.hub == hub }); i >= 0 {
		at, _ := slices.BinarySearchFunc(e.sorted, e.byID[id][i], byName)
		e.sorted = slices.Delete(e.sorted, at, at+1)
		e.unindex(hub, id)
	}
}

func (e *elsewhere) removeHub(hub string) {
	e.sorted = slices.DeleteFunc(e.sorted, func(p *presence) bool {
		if p.hub == hub {
			e.unindex(hub, p.id)
		}
		return p.hub == hub
	})
}

func (e *elsewhere) unindex(hub, id string) {
	if e.byID[id] = slices.DeleteFunc(e.byID[id], func(p *presence) bool { return p.hub == hub }); len(e.byID[id]) == 0 {
		delete(e.byID, id)
	}
}

// withID returns a player's latest login, or nil.
func (e *elsewhere) withID(id string) *presence {
	if len(e.byID[id]) == 0 {
		return nil
	}
	return slices.MaxFunc(e.byID[id], bySince)
}

// withKey returns a login under a name, other than the given player's, or nil.
func (e *elsewhere) withKey(key, except string) *presence {
	at, _ := slices.BinarySearchFunc(e.sorted, &presence{key: key}, byName)
	for ; at < len(e.sorted) && e.sorted[at].key == key; at++ {
		if p := e.sorted[at]; p.id != except {
			return e.withID(p.id)
		}
	}
	return nil
}

// bySince gives every hub the same order.
func bySince(a, b *presence) int {
	return cmp.Or(cmp.Compare(a.since, b.since), cmp.Compare(a.client, b.client), a.address.Compare(b.address), cmp.Compare(a.id, b.id))
}

func (p *presence) shared() Login {
	if p.state != online && p.state != away {
		return Login{ID: p.id, Gone: true}
	}
	return Login{
		ID: p.id, Name: p.name, Guest: p.guest, Admin: p.isAdmin(), Online: p.state == online,
		Client: p.client, Address: p.address, Since: p.since,
	}
}

// hear takes another hub's logins. A player's later login ends their earlier one,
// and a guest gives way to an account, or an earlier guest, of the same name.
func (ls *logins) hear(hub string, heard []Login, all bool) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if all {
		ls.others.removeHub(hub)
	}
	for _, login := range heard {
		if ls.others.remove(hub, login.ID); login.Gone {
			continue
		}
		other := &presence{
			hub: hub, id: login.ID, name: login.Name, key: proto.FoldName(login.Name), guest: login.Guest, admin: login.Admin,
			state: away, client: login.Client, address: login.Address, since: login.Since,
		}
		if login.Online {
			other.state = online
		}
		ls.others.add(other)
		if p := ls.byID[other.id]; p != nil && bySince(other, p) > 0 {
			p.giveWay(other.client)
			ls.move(p, yield)
		}
		if p := ls.byName[other.key]; p != nil && p.id != other.id && p.guest && (!other.guest || bySince(other, p) < 0) {
			ls.unname(p)
			ls.name(p, arrival{reserved: func(string) bool { return false }})
			ls.share(p.shared())
			p.wake()
		}
	}
}

// anyWithID and anyWithName also find a login at another hub.
func (ls *logins) anyWithID(id string) presence {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return *cmp.Or(ls.byID[id], ls.others.withID(id), new(presence))
}

func (ls *logins) anyWithName(name string) presence {
	key := proto.FoldName(name)
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return *cmp.Or(ls.byName[key], ls.others.withKey(key, ""), new(presence))
}

// everyone yields each player's login, here or elsewhere, in order of name. The
// caller holds mu.
func (ls *logins) everyone(yield func(*presence) bool) {
	keys, others := ls.keys, ls.others.sorted
	for len(keys)+len(others) > 0 {
		var p *presence
		if len(others) == 0 || len(keys) > 0 && keys[0] <= others[0].key {
			p, keys = ls.byName[keys[0]], keys[1:]
		} else if p, others = others[0], others[1:]; ls.byID[p.id] != nil || ls.others.withID(p.id) != p {
			continue
		}
		if !yield(p) {
			return
		}
	}
}
