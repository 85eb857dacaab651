package memcap_test

import (
	"testing"
	"testing/fstest"

	"tandem/internal/memcap"
)

func TestTheHeapGetsAShareOfTheLeastCap(t *testing.T) {
	const limits, service = "proc/self/limits", "sys/fs/cgroup/system.slice/tandem.service/memory.max"
	for want, files := range map[int64]map[string]string{
		memcap.None: {limits: "Max data size   unlimited   unlimited   bytes\n", "sys/fs/cgroup/memory.max": "max\n"},
		100:         {limits: "Max file size   5   5   bytes\nMax data size   300   unlimited   bytes\n", "sys/fs/cgroup/memory.max": "900\n"},
		200:         {"sys/fs/cgroup/memory.max": "400\n"},
		300:         {"sys/fs/cgroup/memory/memory.limit_in_bytes": "600\n"},
		400:         {"proc/self/cgroup": "1:cpu:/\n0::/system.slice/tandem.service\n", service: "800\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := memcap.ForHeap(root); got != want {
			t.Errorf("%v gives %d, want %d", files, got, want)
		}
	}
}
