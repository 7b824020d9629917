//go:build !linux

package platform

// emulatedGPU reports false: only Linux commonly passes the CPU off as a GPU.
func emulatedGPU() bool { return false }
