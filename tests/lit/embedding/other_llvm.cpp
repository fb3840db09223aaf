// The host has an LLVM of its own, with its own options, targets and fatal error handler.
// RUN: %clangxx %s %embedding -I$(llvm-config --includedir) -L$(llvm-config --libdir) -lLLVM -o %t
// RUN: %t | FileCheck %s

#include <hone/hone.hpp>
#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>

#include <cstdio>

static int compileWithOwnLlvm(int value) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("own", context);
  LLVMTypeRef type = LLVMInt32TypeInContext(context);
  LLVMValueRef function = LLVMAddFunction(module, "get", LLVMFunctionType(type, nullptr, 0, false));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  LLVMBuildRet(builder, LLVMConstInt(type, value, false));
  LLVMDisposeBuilder(builder);

  LLVMExecutionEngineRef engine = nullptr;
  char *error = nullptr;
  if (LLVMCreateJITCompilerForModule(&engine, module, 0, &error))
    throw std::runtime_error(error);
  int result = 0;
  [&]() __attribute__((no_sanitize("function"))) {
    result = reinterpret_cast<int (*)()>(LLVMGetFunctionAddress(engine, "get"))();
  }();
  LLVMDisposeExecutionEngine(engine);
  LLVMContextDispose(context);
  return result;
}

int main() {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  const int before = compileWithOwnLlvm(1);
  const hone::Module module = hone::Runtime().loadBuffer("a.c", "int get(int x) { return x; }");
  const int during = module.function<int(int)>("get").specialize(2)(2);
  // CHECK: 1 2 3
  std::printf("%d %d %d\n", before, during, compileWithOwnLlvm(3));
}
