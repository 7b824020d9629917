// Go's runtime takes its random bytes from this Windows library, which the Wine
// of Debian 12 lacks. This one gets them from an older call that Wine has.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
	return RtlGenRandom(data, size);
}
