package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	// The shooter's targets, in kB/s down per player.
	campaignMean, campaignWorst = 4.0, 10.0
	campaignSteps               = 7 * 60 * 60
)

func init() {
	parts["campaign"] = part{
		summary: "How often bots win the shooter's campaign, and its traffic in the simulator",
		scenes: func(s settings) []scene {
			return []scene{
				{"four bots play the campaign", func(t rig.T, out *table) { campaignWins(t, out, s.Trials) }},
				{"a middling player alone", func(t rig.T, out *table) { middlingWins(t, out, s.Trials) }},
				{"the campaign's traffic, simulated", simulatedCampaign},
			}
		},
	}
	parts["campaign-live"] = part{
		summary: "The traffic of one whole campaign, by the kernel's count",
		scenes:  func(settings) []scene { return []scene{{"the campaign's traffic, live", liveCampaign}} },
		long:    true,
	}
}

func campaignWins(t rig.T, out *table, seeds int) {
	play := func(difficulty string) (won []int) {
		for seed := range seeds {
			var report struct {
				Outcome string
				Steps   int
			}
			cmd := rig.Command(t, "sortie-bot", "--offline", "--json", "--seed", strconv.Itoa(seed+1), "--option", "difficulty="+difficulty)
			rig.Check(t, json.Unmarshal([]byte(rig.Must(t, cmd)), &report))
			if report.Outcome == "won" {
				won = append(won, report.Steps)
			}
		}
		return won
	}
	share := func(won []int) string { return fmt.Sprintf("%d of %d", len(won), seeds) }
	normal := play("normal")
	out.row("won on normal", share(normal), "most", 2*len(normal) > seeds)
	if len(normal) > 0 {
		minutes := fmt.Sprintf("%.1f to %.1f", float64(slices.Min(normal))/3600, float64(slices.Max(normal))/3600)
		out.row("  minutes of play", minutes, "at least 7", slices.Min(normal) >= campaignSteps)
	}
	easy := play("easy")
	out.row("won on easy", share(easy), "no fewer", len(easy) >= len(normal))
	hard := play("hard")
	out.row("won on hard", share(hard), "fewer", len(hard) < len(normal))
}

func middlingWins(t rig.T, out *table, seeds int) {
	results := goBench(t, "./pkg/games/shooter", "^BenchmarkMiddlingPlayer$", fmt.Sprintf("-benchtime=%dx", seeds))
	for _, difficulty := range []string{"easy", "normal", "hard"} {
		r := results["MiddlingPlayer/"+difficulty]
		out.note("stages 1, 2 and 3 cleared on "+difficulty, fmt.Sprintf("%.0f, %.0f, %.0f of %d", r["stage-1"][0], r["stage-2"][0], r["stage-3"][0], seeds))
	}
}

func judgeCampaignTraffic(out *table, what string, mean, worst float64) {
	out.row(what+": mean kB/s down", fmt.Sprintf("%.2f", mean), fmt.Sprintf("at most %.0f", campaignMean), mean <= campaignMean)
	out.row(what+": worst second", fmt.Sprintf("%.2f", worst), fmt.Sprintf("at most %.0f", campaignWorst), worst <= campaignWorst)
}

func simulatedCampaign(t rig.T, out *table) {
	results := goBench(t, "./pkg/internal/sim", "^BenchmarkCampaignBandwidth$", "-benchtime=3x")
	figures := func(name string) (mean, worst float64) {
		r := results["CampaignBandwidth/"+name]
		return r["mean-kB/s"][0], r["worst-kB/s"][0]
	}
	for _, difficulty := range []string{"normal", "hard"} {
		mean, worst := figures(difficulty)
		judgeCampaignTraffic(out, difficulty, mean, worst)
	}
	mean, worst := figures("distant")
	out.note("100 ms and 5% loss: mean, worst second", fmt.Sprintf("%.2f, %.2f", mean, worst))
}

func liveCampaign(t rig.T, out *table) {
	n := rig.NewNet(t)
	hub := rig.StartHub(t, rig.HubOptions{Net: n})
	n.Nft(`table ip traffic {
		counter down {}
		chain input {
			type filter hook input priority 0
			udp sport %d counter name down
		}
	}`, hub.Port+1)
	bots := hub.Bots(rig.WholeMatch()...)
	bots.WaitPlay(players, 1)

	kilobytes := func() float64 { return float64(n.Counters()["down"].Bytes) / 1000 / players }
	began := time.Now()
	var worst float64
	for before, at := kilobytes(), time.Now(); !bots.Exited(); {
		time.Sleep(time.Second)
		total, now := kilobytes(), time.Now()
		worst, before, at = max(worst, (total-before)/now.Sub(at).Seconds()), total, now
	}
	played := time.Since(began)
	out.row("minutes of play", fmt.Sprintf("%.1f", played.Minutes()), "at least 7", played >= 7*time.Minute)
	judgeCampaignTraffic(out, "normal", kilobytes()/played.Seconds(), worst)
	out.unharmed(bots.Report())
}
