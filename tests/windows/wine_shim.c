// What Wine 8.0 lacks to run Deno. Built as bcryptprimitives.dll, which deno.exe imports.
#include <string.h>
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
  return RtlGenRandom(bytes, (ULONG)count);
}

// Wine has VirtualAlloc2, but not its placeholders. Where V8 finds no such function, it needs none.
static FARPROC WINAPI without_placeholders(HMODULE module, LPCSTR name) {
  BOOL is_hidden = !IS_INTRESOURCE(name) && strcmp(name, "VirtualAlloc2") == 0;
  return is_hidden ? NULL : GetProcAddress(module, name);
}

static void replace_import(void *old, void *replacement) {
  BYTE *program = (BYTE *)GetModuleHandleW(NULL);
  IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
  IMAGE_DATA_DIRECTORY table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
  void **imports = (void **)(program + table.VirtualAddress);
  DWORD protection;
  VirtualProtect(imports, table.Size, PAGE_READWRITE, &protection);
  for (size_t at = 0; at < table.Size / sizeof *imports; at++) {
    if (imports[at] == old) imports[at] = replacement;
  }
  VirtualProtect(imports, table.Size, protection, &protection);
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
  if (reason == DLL_PROCESS_ATTACH) replace_import(GetProcAddress, without_placeholders);
  return TRUE;
}
