#include "runtime/session/ClangInternals.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace hone::runtime {
namespace {

/// Access isn't checked in an explicit instantiation, so one can pass a private member on.
template <typename Key, auto member> struct Exposed {
  friend auto pointerTo(Key) { return member; }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPOSE(Key, member)                                                                        \
  struct Key {};                                                                                   \
  auto pointerTo(Key);                                                                             \
  template struct Exposed<Key, &member>
// NOLINTEND(bugprone-macro-parentheses)

EXPOSE(IsDeclarationStatement, Parser::isDeclarationStatement);
EXPOSE(ParseStatement, Parser::ParseStatement);
EXPOSE(DefinitionData, CXXRecordDecl::DefinitionData);
EXPOSE(TypeSizes, ASTContext::MemoizedTypeInfo);
EXPOSE(SatisfactionCache, Sema::SatisfactionCache);
EXPOSE(ClassCommon, ClassTemplateDecl::getCommonPtr);
EXPOSE(VariableCommon, VarTemplateDecl::getCommonPtr);
EXPOSE(FunctionCommon, FunctionTemplateDecl::getCommonPtr);
EXPOSE(FilesByName, FileManager::SeenFileEntries);
EXPOSE(FoldersByName, FileManager::SeenDirEntries);
EXPOSE(FilesByIdentity, FileManager::UniqueRealFiles);
EXPOSE(SearchResults, HeaderSearch::LookupFileCache);

template <typename Kind> struct Chain : Redeclarable<Kind> {
  static void dropLatest(NamedDecl &declaration) {
    if (auto *latest = dyn_cast<Kind>(&declaration))
      (latest->getFirstDecl()->*&Chain::RedeclLink).setLatest(latest->getPreviousDecl());
  }
};

template <typename... Kinds> void dropLatest(NamedDecl &declaration) {
  (Chain<Kinds>::dropLatest(declaration), ...);
}

const Decl *declarationOf(const Decl &entry) { return &entry; }
const Decl *declarationOf(const FunctionTemplateSpecializationInfo &entry) {
  return entry.getFunction();
}

/// Such a set has no way to remove one entry.
template <typename Entry>
void removeFrom(llvm::FoldingSetVector<Entry> &set, const llvm::DenseSet<const Decl *> &unwanted) {
  const auto entries = llvm::to_vector(llvm::make_pointer_range(set));
  set.clear();
  for (Entry *entry : entries) {
    entry->SetNextInBucket(nullptr);
    if (!unwanted.contains(declarationOf(*entry)))
      set.GetOrInsertNode(entry);
  }
}

template <typename Map> void eraseFailures(Map &map) {
  for (auto &entry : llvm::make_early_inc_range(map))
    if (!entry.second)
      map.remove(&entry);
}

/// Source locations point to the entry, so it is never freed.
void unlist(FileManager &manager, FileEntryRef file) {
  auto &byName = manager.*pointerTo(FilesByName());
  if (const auto found = byName.find(file.getNameAsRequested()); found != byName.end())
    byName.remove(&*found);
  (manager.*pointerTo(FilesByIdentity())).erase(file.getUniqueID());
}

} // namespace

bool startsDeclaration(Parser &parser) {
  return (parser.*pointerTo(IsDeclarationStatement()))(/*DisambiguatingWithExpression=*/true);
}

StmtResult parseStatement(Parser &parser) {
  return (parser.*pointerTo(ParseStatement()))(nullptr, {}, nullptr);
}

void dropRedeclaration(NamedDecl &latest) {
  if (auto *outer = dyn_cast<TemplateDecl>(&latest))
    if (NamedDecl *pattern = outer->getTemplatedDecl(); pattern && pattern->getPreviousDecl())
      dropRedeclaration(*pattern);
  dropLatest<FunctionDecl, VarDecl, TagDecl, TypedefNameDecl, RedeclarableTemplateDecl,
             UsingShadowDecl, NamespaceAliasDecl>(latest);

  auto *tag = dyn_cast<TagDecl>(&latest);
  if (!tag || !tag->isThisDeclarationADefinition())
    return;
  (tag->getASTContext().*pointerTo(TypeSizes())).clear();
  for (TagDecl *earlier = tag->getPreviousDecl(); earlier; earlier = earlier->getPreviousDecl())
    if (auto *record = dyn_cast<CXXRecordDecl>(earlier))
      record->*pointerTo(DefinitionData()) = nullptr;
}

void dropSpecializations(const llvm::DenseSet<const Decl *> &specializations) {
  llvm::DenseSet<const void *> visited;
  auto prune = [&](auto &set) {
    if (visited.insert(&set).second)
      removeFrom(set, specializations);
  };
  for (const Decl *specialization : specializations) {
    if (auto *record = dyn_cast<ClassTemplateSpecializationDecl>(specialization)) {
      auto *common = (record->getSpecializedTemplate()->*pointerTo(ClassCommon()))();
      prune(common->Specializations);
      prune(common->PartialSpecializations);
    } else if (auto *variable = dyn_cast<VarTemplateSpecializationDecl>(specialization)) {
      auto *common = (variable->getSpecializedTemplate()->*pointerTo(VariableCommon()))();
      prune(common->Specializations);
      prune(common->PartialSpecializations);
    } else if (auto *primary = cast<FunctionDecl>(specialization)->getPrimaryTemplate()) {
      prune((primary->*pointerTo(FunctionCommon()))()->Specializations);
    }
  }
}

void forgetSatisfiedConstraints(Sema &sema) {
  auto &cache = sema.*pointerTo(SatisfactionCache());
  SmallVector<const ConstraintSatisfaction *> entries;
  for (const ConstraintSatisfaction &entry : cache)
    entries.push_back(&entry);
  cache.clear();
  for (const ConstraintSatisfaction *entry : entries)
    delete entry;
  sema.UnsubstitutedConstraintSatisfactionCache.clear();
}

void forgetFiles(Preprocessor &preprocessor, ArrayRef<FileEntryRef> files) {
  FileManager &manager = preprocessor.getFileManager();
  for (FileEntryRef file : files)
    unlist(manager, file);
  eraseFailures(manager.*pointerTo(FilesByName()));
  eraseFailures(manager.*pointerTo(FoldersByName()));
  (preprocessor.getHeaderSearchInfo().*pointerTo(SearchResults())).clear();
}

FileEntryRef createFileEntry(FileManager &manager, StringRef name, size_t size) {
  // The first may be one that `#include` has read.
  unlist(manager, manager.getVirtualFileRef(name, size, 0));
  const FileEntryRef file = manager.getVirtualFileRef(name, size, 0);
  unlist(manager, file);
  return file;
}

} // namespace hone::runtime
