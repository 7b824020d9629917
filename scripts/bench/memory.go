package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func init() {
	parts["memory"] = part{
		summary: "Memory for each of 20 rooms over a 10-minute match",
		long:    true,
		scenes: func(s settings) []scene {
			length := s.lasting(10 * time.Minute)
			return []scene{{fmt.Sprintf("%d rooms for %v", costRooms, length), func(t rig.T, out *table) { memoryOverTime(t, out, length) }}}
		},
	}
}

// memoryOverTime compares peaks, because a collected heap rises and falls.
func memoryOverTime(t rig.T, out *table, length time.Duration) {
	const (
		tenths, samplesPerTenth = 10, 6
		flat                    = 0.05
	)
	hub, bots := startRooms(t, nil, costRooms)
	pids := hub.RoomPIDs()
	var peaks, hubPeaks [tenths]float64
	for tenth := range tenths {
		for range samplesPerTenth {
			time.Sleep(length / tenths / samplesPerTenth)
			peaks[tenth] = max(peaks[tenth], pss(t, pids...)/costRooms)
			hubPeaks[tenth] = max(hubPeaks[tenth], pss(t, hub.PID()))
		}
	}
	out.note("a room's peak in each tenth, MiB", fmt.Sprintf("%.1f", peaks))
	out.note("the hub's", fmt.Sprintf("%.1f", hubPeaks))
	judgeMemory(out, "a room's peak", slices.Max(peaks[:]))
	growth := slices.Max(peaks[tenths-3:])/slices.Max(peaks[:3]) - 1
	out.row("growth from the first 3 tenths to the last", fmt.Sprintf("%+.1f%%", growth*100), fmt.Sprintf("at most %g%%", flat*100), growth <= flat)
	out.unharmed(bots.Stop())
}
