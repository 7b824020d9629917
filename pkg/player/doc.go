// Package player is the client library that the desktop client and the bots
// share. [Dial] connects to a hub, whose Create and Join return a [Room]: a seat
// in a match. [Solo] gives the same Room on an engine inside this process.
//
// Both run their own goroutine, are safe for concurrent use, and find their
// server again by themselves after a crash, a restart or a gap in the network.
package player
