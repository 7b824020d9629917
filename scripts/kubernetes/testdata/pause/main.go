// Pause holds a pod's namespaces. No image can be pulled in the testbed, so this
// stands in for the one that Kubernetes would fetch.
package main

import "time"

func main() {
	for {
		time.Sleep(time.Hour)
	}
}
