//go:build race

package rig

// slowdown is how much longer the race detector makes a program's work take.
const slowdown = 10
