#include "passes/native/Notes.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace hone::passes {

Constant *distanceTo(Constant &target, Constant &base, int64_t offset) {
  LLVMContext &context = base.getContext();
  auto asNumber = [&](Constant *pointer) {
    return ConstantExpr::getPtrToInt(pointer, Type::getInt64Ty(context));
  };
  // In this form LLVM sees that it needs no relocation at load.
  Constant *distance = ConstantExpr::getSub(asNumber(&target), asNumber(&base));
  return ConstantExpr::getTrunc(
      ConstantExpr::getSub(distance, ConstantInt::getSigned(distance->getType(), offset)),
      Type::getInt32Ty(context));
}

void tieNote(GlobalVariable &note, GlobalObject &owner) {
  note.setComdat(owner.getComdat());
  note.setMetadata(LLVMContext::MD_associated,
                   MDNode::get(owner.getContext(), ValueAsMetadata::get(&owner)));
}

GlobalVariable &Words::define(Module &module, StringRef name) const {
  Type *word = Type::getInt32Ty(module.getContext());
  ArrayType *type = ArrayType::get(word, words.size());
  auto *variable = new GlobalVariable(module, type, /*isConstant=*/true,
                                      GlobalValue::PrivateLinkage, nullptr, name);
  SmallVector<Constant *, 32> values;
  for (auto [index, value] : enumerate(words))
    values.push_back(
        std::holds_alternative<uint32_t>(value)
            ? ConstantInt::get(word, std::get<uint32_t>(value))
            : distanceTo(*std::get<Constant *>(value), *variable, index * sizeof(uint32_t)));
  variable->setInitializer(ConstantArray::get(type, values));
  variable->setAlignment(Align::Of<uint32_t>());
  return *variable;
}

GlobalVariable &Words::defineNote(native::NoteKind kind, GlobalObject &owner) const {
  Words note;
  note.add(std::strlen(native::noteOwner) + 1);
  note.add((1 + words.size()) * sizeof(uint32_t));
  note.add(native::version);
  for (size_t offset = 0; offset < sizeof native::noteOwner; offset += sizeof(uint32_t))
    note.add(support::endian::read32le(native::noteOwner + offset));
  note.add(uint32_t(kind));
  append_range(note.words, words);

  GlobalVariable &variable = note.define(*owner.getParent(), "hone.note");
  variable.setSection(".note.hone");
  tieNote(variable, owner);
  return variable;
}

} // namespace hone::passes
